"""The study builder's form: the design's JSON schemas, with wording added as each property's `form`."""

import json

import yaml

from antiphon.features.groups import GROUPS
from antiphon.resources import TEMPLATES
from antiphon.studies import Json
from antiphon.studies.design import dimensions
from antiphon.studies.design.schema import BUILT_IN_FEATURES, Design
from antiphon.studies.step_kit import questions
from antiphon.studies.steps import KINDS
from antiphon.studies.study_file import StudyFile

_NOT_FOR_SYSTEMS = (
    *("Design.features", "Design.method", "Design.aim", "Design.least_exposure", "Design.delivery"),
    *("Dimension.features", "Dimension.summary"),
)
_AIDS = ("switching", "offer_reference", "show_text")
_ONLY_FOR_SYSTEMS = (*_AIDS, "gold_systems", "abx", "mushra", "dmos")
"""Steps, their options and questions."""


def form_for(design: Design) -> Json:
    wording = yaml.load((TEMPLATES / "admin/design_form.yaml").read_text("utf-8"), yaml.CSafeLoader)
    fields: dict[str, Json] = wording["fields"]
    fields["Design.features"]["among"] = list(dict.fromkeys([*BUILT_IN_FEATURES, design.features]))
    fields["Dimension.features"] |= {
        "among": list(GROUPS),
        "choices": {k: g.title for k, g in GROUPS.items()},
    }
    for key in _NOT_FOR_SYSTEMS if design.systems else ():
        fields[key]["hidden"] = True
    if design.systems:  # the two criteria for excerpts are one here, but a chosen one must stay in view
        fields["Design.selection"]["among"] = list(dict.fromkeys(["evoi", "random", design.selection]))
        fields["Design.selection"]["choices"]["evoi"] = "What does most for the ranking"
    for key, types in questions.APPLIES_TO.items():
        fields.setdefault(f"Question.{key}", {})["when"] = {"type": types}
    presets = {
        "Dimension": [{"name": name} for name in dimensions.BUILT_IN],
        "Question": [
            {"name": name, **options}
            for name, options in questions.BUILT_IN.items()
            if design.systems or name not in _ONLY_FOR_SYSTEMS
        ],
    }

    def worded(schema: Json) -> Json:
        models = {schema["title"]: schema, **schema.get("$defs", {})}
        for model in models.values():
            name = model["title"]
            model["presets"] = presets.get(name, [])
            for key, field in model.get("properties", {}).items():
                field["form"] = fields.get(f"{name}.{key}", {})

        def inline(part: Json) -> Json:
            if "$ref" not in part:
                return part
            model = models[part.pop("$ref").rpartition("/")[2]]
            return {**json.loads(json.dumps(model), object_hook=inline), "title": None, **part}

        schema.pop("$defs", None)
        inlined: Json = json.loads(json.dumps(schema), object_hook=inline)
        return inlined

    schema, sections = worded(StudyFile.model_json_schema()), wording["sections"]
    placed = {key for section in sections for key in section["keys"]}
    sections[-1]["keys"] += [key for key in schema["properties"] if key not in placed]
    steps = {
        name: worded(kind.model_json_schema()) | {"label": wording["steps"].get(name, name.capitalize())}
        for name, kind in KINDS.items()
    }
    for name, step in steps.items():
        _suit(step, name, design, fields)
    schema["properties"]["steps"]["kinds"] = steps
    schema["properties"]["conditions"] = _as_a_list(schema["properties"]["conditions"], steps, fields)
    return {"schema": schema, "sections": _for_systems(sections, design) if design.systems else sections}


def _for_systems(sections: list[Json], design: Design) -> list[Json]:
    """Systems come early, and what is only for pairs is folded away in a test that has none."""
    systems, excerpts, tests, *for_pairs = (
        next(each for each in sections if key in each["keys"])
        for key in ("systems", "excerpt", "tests", "answers", "selection", "checks")
    )
    systems["folded"] = False
    excerpts["lead"] = "All versions of a source get the same cut, and shorter files are played whole."
    first = [sections[0], systems]
    rest = [each for each in sections if each not in (*first, tests)]
    if design.plays_pairs:
        return first + rest
    excerpts["keys"].append("listening")
    keys = [key for each in for_pairs for key in each["keys"] if key != "listening"]
    pairs = {
        "title": "Pairs",
        "lead": "For a step of comparisons, if you add one.",
        "folded": True,
        "keys": keys,
    }
    return [*first, *(each for each in rest if each not in for_pairs), pairs]


def _suit(step: Json, name: str, design: Design, fields: Json) -> None:
    """Put a step's own options first, and offer what suits a study with systems, or one without."""
    options = step["properties"]
    for key in (key for key in (*_AIDS, "question") if key in options):
        options[key] = options.pop(key) | {"form": fields[f"Trial.{key}"]}
    for key, option in options.items():
        option["form"] = fields.get(f"{name}.{key}", option["form"])
    if design.systems:
        for key, default in KINDS[name]().among_systems().model_dump(mode="json", exclude_unset=True).items():
            options[key]["default"] = default
    else:
        step["hidden"] = name in _ONLY_FOR_SYSTEMS
        for key in options.keys() & _ONLY_FOR_SYSTEMS:
            options[key]["form"] = options[key]["form"] | {"if_set": True}


def _as_a_list(conditions: Json, steps: Json, fields: Json) -> Json:
    """The form has conditions as entries with a name, which a study file may have too."""
    each = conditions["additionalProperties"]
    each["properties"]["steps"]["kinds"] = steps
    name = {"type": "string", "form": fields["Condition.name"]}
    items = each | {"properties": {"name": name, **each["properties"]}}
    return {"type": "array", "items": items, "form": conditions["form"]}
