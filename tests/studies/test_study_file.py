import pytest

from antiphon.errors import InputError
from antiphon.studies.study_file import parse_design, read_study_file, write_study_file

CLEAN = """\
slug: emotion
title: Følelser
audio: music/
excerpt: {seconds: 7.5, start: 90}
loudness: -20
dimensions: [arousal, {name: warmth, question: Which sounds warmer?}]
selection: voi
random_share: 0.2
steps: [consent, compare]
"""


def read(text):
    return read_study_file(text, "study.yaml")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("slug", "Slug")
        .replace("voi", "VOI")
        .replace("arousal", "Arousal")
        .replace("consent", "Consent"),
        CLEAN.replace("random_share: 0.2", "Random share: 0,2").replace("-20", "\u221220"),
        CLEAN.replace("90", "1:30") + "places:\n",
        CLEAN.replace("[consent, compare]", "consent, compare"),
    ],
    ids=range(8),
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    design = read(saved)
    assert design == read(CLEAN)
    assert (design.title, design.excerpt.start, design.loudness, design.random_share) == (
        "Følelser",
        90,
        -20,
        0.2,
    )


def test_text_that_yaml_would_convert_stays_text():
    design = read("slug: 007\ntitle: no\nexcerpt: {starts: {007: 1:30, NA: 2}}")
    assert (design.slug, design.title, design.excerpt.starts) == ("007", "no", {"007": 90, "NA": 2})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("comparisions: 3", "comparisions: unknown key. Did you mean “comparisons”?"),
        ("excerpt: {second: 3}", "excerpt.second: unknown key"),
        ("comparisons: many", "comparisons: .*integer.*'all'"),
        ("comparisons: 1,000", "comparisons"),
        ("steps: [consent, comapre]", "steps.1: there is no step “comapre”. Did you mean “compare”?"),
        ("steps: [{compare: {order: sorted}}]", "steps.0.order"),
        ("steps: [finish, compare]", "finish must be the last"),
        ("steps: [compare, compare]", "compared twice"),
        ("dimensions: [warmth]", "dimensions.0.question: is required for “warmth”"),
        ("dimensions: [{name: arousal, features: [mfc]}]", "Did you mean “mfcc”?"),
        ("title: a\ntitle: b", "line 3: the key “title” is given twice"),
        ("title: a: b", "line 2"),
        ("format: 2", "newer Antiphon"),
        ("comparisons: 4\nchecks: {easy: 3}", "at most half"),
        ("sittings: 4", "keys with values"),
        ("dimensions: [{name: ' ', question: Which}]", "dimensions.0.name"),
        ("stop: {least: 4}\nchecks: {repeats: 3}", "at most half"),
        ("recruiter: {exits: {completed: 'https://r.example/{pid}'}}", "{pid} is not a kept link parameter"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(f"slug: s\n{text}")
    assert str(refusal.value).startswith("study.yaml")


def test_an_alias_bomb_and_deep_nesting_are_refused():
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 19))
    for text in (
        bomb,
        "a: &a [*a]",
        "a: " + "[" * 100_000,
        "a: &a x\nb: [" + "*a," * 300 + "]",
        "#" * 5_000_000,
    ):
        with pytest.raises(InputError, match=r"limit|nest"):
            read(text)


def test_writing_and_reading_loses_nothing():
    design = read(CLEAN + "recruiter: {name: prolific, exits: {completed: 007}}")
    assert read(write_study_file(design)) == design
    assert read(write_study_file(design, resolved=True)) == design.resolved()
    assert "007" not in write_study_file(design, secrets=False)


def test_a_resolved_design_spells_out_its_defaults():
    design = parse_design(read("slug: s").resolved().model_dump(mode="json"))
    assert design.dimensions[0].question == "Which sound clip was the most exciting, active, awake?"
    assert design.dimensions[1].question == "Which sound clip was the most positive, glad, happy?"
    assert (design.checks.easy, design.checks.repeats, design.checks.catch) == (3, 3, 0)
    assert read("slug: s\ncomparisons: all").resolved().checks.repeats == 0
    assert read("slug: s\nrecruiter: prolific").resolved().checks.catch == 1


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("stop: no\nplaces: none\nrecruiter: None", ""),
        ("excerpt:\n\xa0\xa0seconds:\xa03", "excerpt: {seconds: 3}"),
        ("steps: [{compare: {dimensions: [Arousal]}}]", "steps: [{compare: {dimensions: [arousal]}}]"),
    ],
)
def test_other_ways_to_type_the_same(typed, clean):
    assert read(f"slug: s\n{typed}") == read(f"slug: s\n{clean}")


def test_no_break_spaces_inside_a_text_stay():
    design = read("slug: s\nsteps:\n- consent:\n    text: |\n      Contact:\xa0X\n      -\xa0un\n- compare\n")
    assert design.steps[0].text == "Contact:\xa0X\n-\xa0un\n"


def test_a_file_copied_with_its_markdown_fence():
    text = "slug: x\r\ntitle: |\r\n  ```\r\n"
    assert read_study_file(f"\n```yaml\r\n{text}```\r\n", "a.yaml") == read_study_file(text, "a.yaml")
    with pytest.raises(InputError, match="line 3: the key"):
        read_study_file("```\nslug: x\nslug: y\n```", "a.yaml")
    with pytest.raises(InputError, match="between the lines that begin with ```"):
        read_study_file("Here is the study:\n\n```yaml\nslug: x\n```\n", "a.yaml")
