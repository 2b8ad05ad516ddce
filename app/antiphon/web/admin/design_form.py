"""The study builder's form: the design's JSON schemas, with wording added as each property's `form`."""

from typing import Any

import yaml

from antiphon.features.groups import GROUPS
from antiphon.resources import TEMPLATES
from antiphon.studies import Json
from antiphon.studies.design import dimensions
from antiphon.studies.design.schema import BUILT_IN_FEATURES, Design
from antiphon.studies.step_kit import questions
from antiphon.studies.steps import KINDS
from antiphon.studies.study_file import StudyFile


def form_for(design: Design) -> Json:
    wording = yaml.load((TEMPLATES / "admin/design_form.yaml").read_text("utf-8"), yaml.CSafeLoader)
    fields: dict[str, Json] = wording["fields"]
    fields["Design.features"]["among"] = list(dict.fromkeys([*BUILT_IN_FEATURES, design.features]))
    fields["Dimension.features"] |= {
        "among": list(GROUPS),
        "choices": {k: g.title for k, g in GROUPS.items()},
    }
    for key, types in questions.APPLIES_TO.items():
        fields.setdefault(f"Question.{key}", {})["when"] = {"type": types}
    presets = {
        "Dimension": [{"name": name} for name in dimensions.BUILT_IN],
        "Question": [{"name": name, **options} for name, options in questions.BUILT_IN.items()],
    }

    def worded(schema: Json) -> Json:
        models = {schema["title"]: schema, **schema.get("$defs", {})}
        for name, model in models.items():
            model["presets"] = presets.get(name, [])
            for key, field in model.get("properties", {}).items():
                field["form"] = fields.get(f"{name}.{key}", {})
        inlined: Json = _inlined({key: part for key, part in schema.items() if key != "$defs"}, models)
        return inlined

    schema, sections = worded(StudyFile.model_json_schema()), wording["sections"]
    placed = {key for section in sections for key in section["keys"]}
    sections[-1]["keys"] += [key for key in schema["properties"] if key not in placed]
    steps = {
        name: worded(kind.model_json_schema()) | {"label": wording["steps"].get(name, name.capitalize())}
        for name, kind in KINDS.items()
    }
    schema["properties"]["steps"]["kinds"] = steps
    return {"schema": schema, "sections": sections}


def _inlined(part: Any, models: Json) -> Any:
    """A schema with each reference replaced by what it refers to."""
    if isinstance(part, list):
        return [_inlined(each, models) for each in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        model = models[part["$ref"].rpartition("/")[2]]
        part = {**model, "title": None, **part}
    return {key: _inlined(each, models) for key, each in part.items() if key != "$ref"}
