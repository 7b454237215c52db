"""`identify`, `score`, and the picture of what they save."""

import csv
from pathlib import Path

import pytest

from choquet_ref import pairwise_interactions, shapley, tabulate
from choquet_ref.cli import identify
from choquet_ref.fitting import FitError, load_measure

# The marks are the integrals under [0, 0.3, 0.5, 1].
MARKED = "flat,price,space,mark\nLoft,2,6,4\nStudio,8,4,5.2\nAttic,9,1,3.4\n"
FLATS = "flat,price,space,R&D\nLoft,3,9,8\nStudio,9,3,7\nCorner,6,6,6\n"
HEADER = "first,relation,second,threshold,about,low,high\n"


def write(**files):
    for name, text in files.items():
        Path(f"{name}.csv").write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (MARKED, ""),
        ("Flats\n" + MARKED.replace(",", ";").replace(".", ",") + ";;;\n", ""),
        (",price,space,mark\n0,2,6,4\n1,8,4,5.2\n2,9,1,3.4\n", ""),
        (",flat,price,space,mark\n0,a,2,6,4\n1,b,8,4,5.2\n", ""),
        ("mark,id,price,space\n4,7,2,6\n5.2,8,8,4\n9,9,,1\n", "--target mark --names id"),
        ("flat,price,space,Note,Remarks\nLoft,2,6,4,dark\nStudio,8,4,5.2,\n", ""),
        (MARKED, "--subsets price,space,price+space"),
    ],
)
def test_scores_give_the_measure(cli, text, flags):
    write(data=text)
    done = cli(f"identify data.csv -o m.json {flags}")
    found = load_measure("m.json")
    assert found.criteria == ("price", "space")
    assert tabulate(found.measure) == pytest.approx([0, 0.3, 0.5, 1])
    assert "price           0.400\n" in done.out
    assert "price and space       +0.200" in done.out
    assert ("left out 1 row" in done.err) == (",,1" in text)


def test_new_alternatives_are_matched_by_name_scored_and_ranked(cli):
    write(data=MARKED, new="space,note,Price\n3,a,7\n7,b,3\n,c,1\n5,d,5\n", bare="7,3\n")
    cli("identify data.csv -o m.json")
    done = cli("score m.json new.csv")
    assert done.out == "alternative,score,rank\na,4.2,3\nb,5,1\nc,,\nd,5,1\n"
    assert "no score for 1 row with a missing value: line 4" in done.err
    assert cli("score m.json new.csv --sort").out.split()[1:] == [
        "b,5,1",
        "d,5,1",
        "a,4.2,3",
        "c,,",
    ]
    assert cli("score m.json bare.csv").out.endswith("1,4.2,1\n")
    assert "needs the column 'price'" in cli("score m.json trees.csv").err
    assert "not a fitted measure" in cli("score model.json new.csv").err


def test_every_kind_of_line_is_obeyed(cli):
    lines = [
        "Loft,<,Corner,0.5,,,",
        "Studio,~,Loft,,score,,",
        "space,>=,R&D,,importance,,",
        "R&D,between,,,Importance,,0.2",
        "price & R&D,>,price & space,0.05,interaction,,",
    ]
    write(data=FLATS, wishes=HEADER + "\n".join(lines))
    assert cli("identify data.csv --preferences wishes.csv -o m.json").status == 0
    measure = load_measure("m.json").measure
    loft, studio, corner = (
        float(r[1]) for r in csv.reader(cli("score m.json data.csv").out.split()[1:])
    )
    assert (loft, studio) == pytest.approx((corner - 0.5, corner - 0.5))
    assert shapley(measure)[2] == pytest.approx(0.2)
    index = pairwise_interactions(measure)
    assert index[0][2] - index[0][1] == pytest.approx(0.05)
    assert cli("identify data.csv --nearest m.json -o n.json").status == 0
    assert "would overwrite" in cli("identify data.csv --nearest m.json -o m.json").err
    assert tabulate(load_measure("n.json").measure) == pytest.approx(tabulate(measure))


def test_a_conflict_names_its_lines_and_saves_nothing(cli):
    write(data=FLATS, wishes="better,worse\nCorner,Loft\nLoft,Studio\n\nLoft,Corner\n")
    done = cli("identify data.csv --preferences wishes.csv -o m.json")
    assert done.status == 2
    assert "line 2: 'Corner' is above 'Loft'" in done.err
    assert "line 5: 'Loft' is above 'Corner'" in done.err
    assert "Studio" not in done.err
    assert not Path("m.json").exists()


@pytest.mark.parametrize(
    ("wishes", "words"),
    [
        ("Loft,Corner\nLoft,Studio\n", "the header must name"),
        ("better,worse\nLoft,Shed\n", "line 2: no alternative is named 'Shed'"),
        ("better,worse\nLoft,CORNER\n", "is it 'Corner'?"),
        ("better,worse\nLoft,\n", "line 2: a name is missing"),
        ("better,worse,threshold\nLoft,Corner,much\n", "line 2"),
        ("better,worse,threshold\nLoft,Corner,#N/A\n", "line 2: threshold holds '#N/A'"),
        ("better,worse\n", "no rows below the header"),
        (HEADER + "Loft,beats,Corner,,,,\n", "the relation must be one of"),
        (HEADER + "Loft,>,Corner,,,0.1,\n", "low and high go with"),
        (HEADER + "price,between,,,importance,0.4,0.3\n", "low bound must not be above"),
        (HEADER + "price,between,,,interaction,0,\n", "two criteria with &"),
    ],
)
def test_a_bad_preference_is_refused_with_its_line(cli, wishes, words):
    write(data=FLATS, wishes=wishes)
    done = cli("identify data.csv --preferences wishes.csv")
    assert done.status == 2
    assert "wishes.csv: " in done.err
    assert words in done.err


def test_doubtful_data_is_refused_or_noted(cli):
    write(data=MARKED, euros="price,space,mark\n900,2,3\n", text="a,b,c,d\nu,v,1,2\nu,v,2,3\n")
    assert "would overwrite the data" in cli("identify data.csv -o data.csv").err
    assert "seem to have different scales" in cli("identify euros.csv").err
    assert "'b' holds text" in cli("identify text.csv").err
    write(summed=MARKED + "All,19,11,12.6\n", empty="a,b,c\n1,,2\n")
    assert "line 5 is the sum of the rows above" in cli("identify summed.csv").err
    assert "most of all in 'b'" in cli("identify empty.csv").err
    assert "two or more criteria" in cli("identify data.csv --ignore price").err
    write(numbered="id,a,b,y\n1,1,5,2\n2,5,1,3\n3,3,3,3\n")
    assert "named by 'id'" in cli("identify numbered.csv").err
    assert "named by" not in cli("identify numbered.csv --names id -o m.json").err
    assert "only one has ['y']" in cli("identify numbered.csv --names id --nearest m.json").err


def test_names_stay_text(cli):
    write(
        data="flat,a\x1b[2J,$b$\n=1+1,1,0\nx\x1b[0m,0,1\n", wishes="better,worse\n=1+1,x\x1b[0m\n"
    )
    fitted = cli("identify data.csv --preferences wishes.csv -o m.json --ranges")
    scored = cli("score m.json data.csv")
    assert "\x1b" not in "".join([*fitted[1:], *scored[1:]])
    assert r"=1+1 is not below x\x1b[0m" in fitted.out
    assert scored.out.splitlines()[1].startswith("'=1+1,")
    assert cli("score m.json data.csv --raw").out.splitlines()[1].startswith("=1+1,")


def test_the_saved_measure_is_drawn(cli):
    write(data=MARKED)
    cli("identify data.csv -o m.json")
    assert cli("plot shapley m.json -o m.svg --attributes 2").status == 0
    picture = Path("m.svg").read_text(encoding="utf-8")
    assert ("space" in picture, "price" in picture, "0.60" in picture) == (True, False, True)


@pytest.mark.parametrize(
    ("text", "importances", "line"),
    [
        (
            "name,a,b,score\nP,9,1,34\nQ,2,8,62\nR,5,5,50\nS,1,3,24\nT,7,10,91\n",
            (0.3, 0.7),
            (0, 10),
        ),
        ("a,b,y\n90,10,8.4\n20,70,4\n50,50,6\n10,35,2.5\n70,100,8.6\n", (0.8, 0.2), (1, 0.1)),
    ],
)
def test_scores_on_another_scale_give_the_measure_and_keep_their_scale(
    cli, text, importances, line
):
    write(data=text)
    report = cli("identify data.csv -o m.json").out
    assert shapley(load_measure("m.json").measure) == pytest.approx(importances)
    assert f"A score is {line[0]} + {line[1]} times the integral." in report
    scores = [float(row.split(",")[1]) for row in cli("score m.json data.csv").out.split()[1:]]
    assert scores == pytest.approx([float(row.split(",")[-1]) for row in text.split()[1:]])
    assert "with no line" in cli("identify data.csv --no-rescale").out


def test_the_report_leads_with_the_ranking_and_keeps_details_for_those_who_ask(cli):
    write(data=MARKED)
    report, details = cli("identify data.csv").out, cli("identify data.csv --details").out
    assert [line.split()[1] for line in report.splitlines()[1:4]] == ["Studio", "Loft", "Attic"]
    assert not any(word in report for word in ("veto", "favor", "proved"))
    assert "price           0.400  0.500  0.300\n" in details
    assert "proved to be within" in details


def test_scales_are_saved_and_applied(cli):
    write(
        cars="car,price,comfort\nA,10000,2\nB,30000,10\nC,15000,8\n",
        marks="car,price,comfort\nA,1,0\nB,0,1\nC,0.75,0.75\n",
        wishes="better,worse,threshold\nA,B,0.2\n",
    )
    fit, flags = "identify --preferences wishes.csv", "--scale range --minimise price"
    assert "different scales" in cli(f"{fit} cars.csv").err
    assert "30000  10000" in cli(f"{fit} cars.csv {flags} -o cars.json").out
    cli(f"{fit} marks.csv -o marks.json")
    expected = "alternative,score,rank\nA,0.6,2\nB,0.4,3\nC,0.75,1\n"
    for line in ("cars.json", f"cars.json {flags}", f"marks.json {flags}"):
        assert cli(f"score {line} cars.csv").out == expected
    assert "cars.csv: 'price' holds 10000, far outside" in cli("score marks.json cars.csv").err
    assert "'price' holds 1, far outside" in cli("score cars.json marks.csv").err
    assert "other scales or directions" in cli("score cars.json cars.csv --minimise comfort").err


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("weights,0.6,0.4\ntype,1,-1\n", "the rows named 'weights', 'type' are about"),
        ("Direction,max,min\n", "line 5: the column 'quality' holds 'max', and the line has no"),
        ("Min,3,2\nAverage,6,5.3\n", "'Min', 'Average' are about"),
        ("Max,8,9\n", "'Max' are about"),
        ("Max,8,4\n", None),
    ],
)
def test_rows_about_the_criteria_are_no_alternatives(cli, rows, named):
    write(data="name,quality,price\nA,8,9\nB,7,2\nC,3,5\n" + rows)
    done = cli("identify data.csv --objective variance")
    assert named in done.err if named else done.status == 0


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("Alternatives,a,b\n1,.6,.4\n2,.7,.1\n3,1,1\n4,0,.3\n", "3"),
        ("Bid,a,b\n0,.6,.4\n1,.7,.1\n2,1,1\n3,0,.3\n", "2"),
        ("No.,name,a,b\n17,P,6,4\n4,Q,7,9\n", "Q"),
    ],
)
def test_the_alternatives_numbers_are_no_criterion(cli, text, best):
    write(data=text)
    report = cli("identify data.csv --objective variance -o m.json").out
    assert load_measure("m.json").criteria == ("a", "b")
    assert report.splitlines()[1].split()[1] == best


def test_marks_that_happen_to_count_the_rows_can_be_kept(cli):
    write(data="a,b\n1,4\n2,1\n3,3\n4,2\n")
    assert cli("identify data.csv --objective variance --names none").status == 0


@pytest.mark.parametrize("name", ["treshold", "margin", "", "note"])
def test_a_column_of_preferences_is_never_skipped_unasked(cli, name):
    write(data=FLATS, wishes=f"better,worse,{name}\nCorner,Loft,1.5\n")
    done = cli("identify data.csv --preferences wishes.csv")
    assert done.status == 0 if name == "note" else f"column 3, {name!r}, is none of" in done.err


def test_a_conflict_names_the_option_that_relaxes_it(cli):
    write(
        data=FLATS, wishes="better,worse,threshold\nCorner,Loft,1\nLoft,Corner,1\nCorner,Loft,1\n"
    )
    assert "--relax" in cli("identify data.csv --preferences wishes.csv").err
    report = cli("identify data.csv --preferences wishes.csv --relax").out
    assert "\n2         'Loft' is above 'Corner' by at least 1\n\n" in report


def test_the_fit_is_saved_and_printed_even_if_the_ranges_fail(cli, monkeypatch):
    def fail(_):
        raise FitError("no answer")

    monkeypatch.setattr(identify.fitting, "shapley_ranges", fail)
    write(data=MARKED)
    done = cli("identify data.csv --ranges -o m.json")
    assert (done.status, "importance" in done.out) == (2, True)
    assert load_measure("m.json").criteria == ("price", "space")


def test_scores_of_which_less_is_better_are_negated(cli):
    """The grades are 6 − (0.1 a + 0.4 b)."""
    write(data="name,a,b,grade\nP,9,1,4.7\nQ,2,8,2.6\nR,5,5,3.5\nS,1,3,4.7\nT,7,10,1.3\n")
    done = cli("identify data.csv --minimise grade -o m.json")
    assert "the scores are minus 'grade'" in done.err
    assert done.out.splitlines()[1].split() == ["1", "T", "-1.30", "-1.30"]
    assert shapley(load_measure("m.json").measure) == pytest.approx([0.2, 0.8])


def test_a_criterion_with_no_range_is_never_given_weight(cli):
    write(data="car,price,doors,boot\nA,1,5,3\nB,2,5,9\nC,3,5,4\n", marked=MARKED)
    write(wish=HEADER + "doors,>,price,,importance,,\n", new="price,space\n1,5\n2,5\n")
    assert "No k lets" in cli("identify data.csv --scale range --preferences wish.csv").err
    flags = "--scale range --objective variance --subsets doors"
    assert "every row is the same" in cli(f"identify data.csv {flags}").err
    cli("identify marked.csv -o m.json")
    assert "no range to scale by in 'space'" in cli("score m.json new.csv --scale range").err
