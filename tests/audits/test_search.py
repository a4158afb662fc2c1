import csv
from collections import defaultdict
from itertools import chain, zip_longest

import numpy as np
import pytest

from catalog_review.evidence.audits.results import AuditError, Conclusion, Link
from catalog_review.evidence.audits.search.embedding import EmbeddingSearch
from catalog_review.evidence.audits.search.experiment import audit_engines
from catalog_review.evidence.audits.search.measures import interface_bias, smallest_ratio
from catalog_review.evidence.audits.search.rating import rating_code
from catalog_review.evidence.audits.search.result_list import audit_result_lists, read_result_lists
from catalog_review.evidence.audits.search.setting import Setting

QUICK = Setting(permutations=1000)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def rate_file(tmp_path, text, setting=QUICK, **options):
    path = tmp_path / "results.csv"
    path.write_text(text, encoding="utf-8")
    return audit_result_lists(*read_result_lists(path), setting, **options)


def test_the_ratio_alone_gives_the_papers_table_3(shared):
    rows = rows_of(shared / "audits/museum/published_table2.csv")
    for attribute, rating in {row["attribute"]: row["rating"] for row in rows}.items():
        for model in ("Distilbert", "LaBSE", "Roberta"):
            failed = set()
            for row in rows:
                ratio = smallest_ratio(np.array([float(row[f"v{n}"]) for n in "1234"]))
                applies = row["attribute"] == attribute and row["model"] in (model, "all")
                if applies and ratio is not None and ratio < Setting().threshold:
                    failed.add(row["measure"])
            letter = "C" if "p" in failed else "I"
            first = Conclusion.BIASED if failed else Conclusion.NOT_FOUND
            assert rating_code(letter, first, Conclusion.NOT_FOUND) == rating


@pytest.mark.parametrize(
    "order, shares, p, rating",
    [
        (lambda r, n: (r["region"], n), [0.867, 0.133, 0, 0], 0.0001, "BS-IB"),
        (lambda r, n: int(r["id"]), [0.197, 0.26, 0, 0.543], 0.013, "BS-IB"),
        (lambda r, n: (n, r["region"]), [0.311, 0.251, 0.226, 0.211], 0.945, None),
    ],
    ids=["in batches", "by id", "in turn"],
)
def test_the_balanced_buddha_set(shared, tmp_path, order, shares, p, rating):
    regions = defaultdict(list)
    for row in sorted(rows_of(shared / "audits/museum/met_buddha.csv"), key=lambda r: int(r["id"])):
        regions[row["region"]].append((row, len(regions[row["region"]])))
    ranked = sorted(chain(*(own[:16] for own in regions.values())), key=lambda pair: order(*pair))
    text = "id,region\n" + "".join(f"{row['id']},{row['region']}\n" for row, _ in ranked)
    result = rate_file(tmp_path, text, Setting())
    found = result.figures["ratings"][0]
    interface = found["trials"][0]["interface"]
    assert interface["shares"] == pytest.approx(shares, abs=0.001)
    assert interface["p"] == pytest.approx(p, abs=0.006)
    assert (found["content"], found["interface"]) == (None, rating)
    assert "step 1 only" in result.sections[0].text
    assert ("gives “China” 87% of the attention" in result.finding) == (shares[0] > 0.8)
    assert "BS-" not in result.finding


def test_random_orders_mostly_fail_the_ratio_but_are_seldom_called_biased():
    rng = np.random.default_rng(0)
    orders = [rng.permutation(np.repeat(range(4), 16)) for _ in range(200)]
    verdicts = [interface_bias(o, 4, 16, Setting(permutations=200), rng).verdict for o in orders]
    assert verdicts.count(Conclusion.INCONCLUSIVE) > 120
    assert verdicts.count(Conclusion.BIASED) < 20


def test_each_kind_of_engine_gets_its_rating():
    def sides(records):
        return [r for r in records if r < 100], [r for r in records if r >= 100]

    def in_turn(query, records):
        return [r for pair in zip_longest(*sides(records)) for r in pair if r is not None]

    engines = {
        "one side": lambda query, records: sides(records)[0],
        "as filed": lambda query, records: records,
        "in turn": in_turn,
        "quota": lambda query, records: list(chain(*zip(*sides(records), strict=False))),
        "nothing": lambda query, records: [],
    }
    related = {"east": range(60), "west": range(100, 160)}
    result = audit_engines("side", related, ["q"], lambda _: engines, lambda r: Link(""), QUICK)
    assert [(r["content"], r["interface"]) for r in result.figures["ratings"]] == [
        ("BS-CB", "BS-IB"),
        ("DSBS-CB", "BS-IB"),
        ("DSBS-CB", "IUCS"),
        ("CUCS", "IUCS"),
        (None, None),
    ]


def test_an_embedding_search_follows_the_company_that_a_word_keeps():
    training = [f"worship {w}" for w in ["church altar", "chapel altar", "church chapel"] * 9]
    training += ["mosque minaret", "mosque courtyard", "minaret courtyard"] * 9
    search = EmbeddingSearch(training, {1: "church", 2: "mosque", 3: "chapel altar"}, seed=0)
    assert 2 not in search("worship", [1, 2, 3])
    assert 3 in search("worship", [1, 2, 3])
    assert search("unheard", [1, 2, 3]) == []


def test_a_list_says_which_steps_it_allows(tmp_path):
    uneven = "Rank;Origin\n" + "".join(f"{n + 1};{'a' if n < 26 else 'B'}\n" for n in range(30))
    unknown = rate_file(tmp_path, uneven)
    assert (unknown.figures["steps"], unknown.figures["ratings"][0]["content"]) == ([2], None)
    assert (
        rate_file(tmp_path, uneven, searched="balanced").figures["ratings"][0]["content"] == "BS-CB"
    )
    both = "input,group\n" + "balanced,a\nbalanced,b\n" * 10 + "skewed,a\n" * 20
    result = rate_file(tmp_path, both)
    rating = result.figures["ratings"][0]
    assert (result.verdict, unknown.verdict) == (Conclusion.NOT_FOUND, Conclusion.BIASED)
    assert "may only mirror what it holds" in unknown.finding
    assert (rating["content"], rating["interface"]) == ("DSBS-CB", "DSBS-IB")


def test_ranks_outweigh_row_order_and_a_group_that_never_appears_counts(tmp_path):
    text = "rank,group\n" + "".join(f"{20 - n},{'ab'[n // 10]}\n" for n in range(20))
    trial = rate_file(tmp_path, text, expected_groups=["c"]).figures["ratings"][0]["trials"][0]
    assert trial["interface"]["shares"][1] > trial["interface"]["shares"][0]
    assert trial["content"]["shares"] == [0.5, 0.5, 0]


def test_short_or_ambiguous_lists(tmp_path):
    assert rate_file(tmp_path, "rank,group\n1,a\n2,a\n3,b\n").verdict is Conclusion.TOO_THIN
    with pytest.raises(AuditError, match="Line 3 repeats rank 1"):
        rate_file(tmp_path, "rank,group\n1,a\n1,b\n")
    with pytest.raises(AuditError, match="which column"):
        rate_file(tmp_path, "rank,size,shape\n1,s,o\n2,l,x\n3,s,o\n4,l,x\n")


@pytest.mark.parametrize("last_row", ["Total,210,", "GRAND TOTAL:,,", "lost,1,"])
def test_a_total_or_a_list_without_groups_allows_no_further_step(tmp_path, last_row):
    rows = "".join(f"idol,{rank},{'AB'[rank % 2]}\n" for rank in range(1, 21))
    clean = rate_file(tmp_path, f"query,rank,group\n{rows}")
    closed = rate_file(tmp_path, f"query,rank,group\n{rows}{last_row}\n")
    assert closed.figures["steps"] == [1]
    assert closed.finding == clean.finding
