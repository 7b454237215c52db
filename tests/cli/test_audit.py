import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

HEADER = "@relation t\n@attribute size real [0, 10]\n@attribute soil {wet, dry, peat}\n"
HEADER += "@attribute kind {elm, red ash}\n@data\n"
TRAIN = HEADER + "0, wet, red ash\n1, wet, red ash\n9, dry, elm\n10, dry, elm\n"
TEST = HEADER + "1, wet, red ash\n9, wet, elm\n8, dry, elm\n"
RULES = (
    "@Number of rules: 2\n\n1: size IS L_0 AND soil IS L_0: red ash with Rule Weight: 1.0\n"
    "2: size IS L_2 AND soil IS L_1: elm with Rule Weight: 1.0\n"
)
RIGHT = "red ash\n?\nelm\n"


@pytest.fixture
def audit(cli):
    def run(predictions=RIGHT, flags="", rules=None, test=TEST):
        files = {"train.dat": TRAIN, "test.dat": test, "given.txt": predictions, "rules.txt": rules}
        for name, text in files.items():
            Path(name).write_bytes((text or "").encode())
        flags += " --rules rules.txt" * (rules is not None)
        return cli(f"audit train.dat test.dat given.txt --method max {flags}")

    return run


@pytest.mark.parametrize(
    "text",
    [
        RIGHT,
        "red ash\n\nelm",
        '\ufeffprediction\r\nred ash\r\n""\r\nelm\r\n\r\n',
        "'Red Ash'\nNone\nELM\n",
        HEADER + "red ash red ash\nelm ?\nelm elm\n",
        HEADER + "red ash red ash\nelm unclassified\nelm elm\n\n",
        "Run 3\n\nprediction\nred ash\n\nelm\n",
        "Run 3\nid,predicted\n0,red ash\n1,\n2,elm\n",
        ",0\n0,red ash\n1,\n2,elm\n",
        "id;kind;y_pred\n7;red ash;red ash\n8;elm;\n9;elm;elm\n",
        "prediction,score\nred ash,0.8\n,0\nelm,0.6\n",
        "red ash,red ash\nelm,?\nelm,elm\n",
    ],
)
def test_each_form_of_predictions(audit, text):
    status, out, _ = audit(text)
    assert (status, out.splitlines()[-1]) == (0, "Conforms: 3 agree.")
    start = text.rindex("elm" if "elm" in text else "ELM")
    status, out, _ = audit(text[:start] + "red ash" + text[start + 3 :])
    assert status == 1
    assert "row 3: 'red ash', not 'elm': 'elm' scores 0.6, and 'red ash' 0" in out


def test_classes_by_number(cli):
    Path("given.txt").write_text("1\n1\n0\n0\n")
    line = "audit trees.csv trees.csv given.txt --method max"
    assert "give --class-order" in cli(line).err
    assert cli(f"{line} --class-order elm,ash").status == 0
    assert cli(f"{line} --class-order ash,elm").status == 1


@pytest.mark.parametrize(
    ("predictions", "rules", "cause"),
    [
        ("", None, "given.txt: there are no predictions"),
        ("red ash\nelm\n", None, "there are 2 predictions (line 1 to line 2), but 3 test rows"),
        (RIGHT + "elm\n", None, "there are 4 predictions"),
        ("red ash\nfir\nelm\n", None, "line 2: 'fir' is not among the classes"),
        (HEADER + "elm red ash\nelm ?\nelm elm\n", None, "line 6 gives the true class 'elm', but"),
        ("a,b,c\n1,2,3\n", None, "no column is named 'prediction'"),
        (RIGHT, "", "rules.txt: there are no rules"),
        (RIGHT, RULES.replace("soil IS L_1", "mud IS L_1"), "line 4: 'mud' is not among"),
        (RIGHT, RULES.replace("elm", "fir"), "line 4: 'fir' is not among the classes"),
        (RIGHT, RULES.replace("1.0", "NaN"), "line 3: 'NaN' is not a finite number"),
        (RIGHT, RULES + "if size is low", "line 5: 'if size is low' is not a rule"),
        (RIGHT, '{"format": 1', "rules.txt: not a model"),
    ],
)
def test_bad_input_is_named(audit, predictions, rules, cause):
    status, out, err = audit(predictions, rules=rules)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_nominal_label_is_the_declared_value(audit):
    assert audit(rules=RULES).out.endswith("Conforms: 9 agree.\n")
    status, out, _ = audit(rules=RULES.replace("soil IS L_1", "soil IS L_2"))
    assert status == 1
    assert "attribute soil: rule 2 names a value that no training row has" in out


def test_keels_ways_with_nominal_values(audit):
    """Peat is declared but not met, so it counts as dry, the first of the commonest."""
    test = HEADER + "9, peat, elm\n"
    assert audit("elm\n", test=test).status == 0
    assert "--convention declared-values" in audit("?\n", test=test).out
    assert audit("?\n", "--convention declared-values", test=test).status == 0
    # With two labels, dry lies on their crossing, and peat on the second peak.
    flags = "--labels 2 --convention nominal-as-numbers"
    assert audit("?\n", flags, test=test).status == 0
    assert audit("elm\n", flags, test=HEADER + "9, wet, elm\n").status == 0
    assert audit("elm\n", "--labels 2", test=HEADER + "9, wet, elm\n").status == 1


def test_a_row_with_a_gap_has_no_class_or_is_left_out(audit):
    test = HEADER + "?, wet, elm\n8, dry, elm\n"
    assert audit("?\nelm\n", test=test).status == audit("elm\n", test=test).status == 0
    assert "see --keep-incomplete" in audit("elm\nelm\n", test=test).out
    assert audit("?\nelm\n", "--keep-incomplete", test=HEADER + "9, ?, elm\n" * 2).status == 1


def test_our_own_files_pass(cli):
    Path("trees.csv").write_text("size;mass;kind\n0,5;0;=ash\n1;1;=ash\n9;9;elm\n10;10;elm\n")
    cli("fit trees.csv --method card --labels 4 --tnorm minimum -o model.json")
    Path("given.csv").write_text(cli("predict model.json trees.csv").out)
    status, out, _ = cli("audit trees.csv trees.csv given.csv --method card --rules model.json")
    assert status == 0
    assert "--labels 4 --tnorm minimum" in out
    line = "audit trees.csv trees.csv given.csv --method card --rules model.json --labels 3"
    assert "attribute size: it has 4 labels, not 3" in cli(line).out


def test_reports(audit):
    status, out, err = audit("red ash\nelm\nelm\n", "--json - --junit report.xml")
    report = json.loads(out)
    assert (status, report["format"], report["version"]) == (1, "choquet-ref report", 1)
    assert (report["verdict"], report["first_stage"]) == ("does not conform", "decision")
    (rows,) = report["operations"]
    assert (rows["counts"]["passed"], rows["counts"]["failed"]) == (2, 1)
    assert rows["diagnoses"][0]["name"] == "--fallback majority"
    assert {key: rows["failures"][0][key] for key in ("id", "expected", "actual")} == {
        "id": "row 2",
        "expected": None,
        "actual": "elm",
    }
    assert "Does not conform: 2 agree, 1 differs." in err
    root = ElementTree.parse("report.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("4", "2")
    assert "--json given.txt would overwrite" in audit(flags="--json given.txt").err


def test_a_convention_without_effect_is_named(audit):
    assert (
        "The convention lower-median has no effect." in audit(flags="--convention lower-median").out
    )


def test_a_name_cannot_steer_the_terminal(cli):
    Path("trees.csv").write_text("size\x1b,kind\n0,\x1b[2Ja\n1,b\n")
    Path("rules.txt").write_text("1: size\x1b IS L_1: b with Rule Weight: 1\n")
    Path("given.txt").write_text("b\nb\n")
    status, out, err = cli("audit trees.csv trees.csv given.txt --method max --rules rules.txt")
    assert status == 1
    assert "\x1b" not in out + err
