from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from topicgraph.analysis.drivers import Drivers
from topicgraph.analysis.opinions import COMPLAINT, NEITHER, PRAISE, SCORE, Opinions, Stances
from topicgraph.io.scores.column import settle_scale
from topicgraph.io.scores.scale import Scale
from topicgraph.topics.labels import Mentions

THEMES = 8


def stances(tones, scores, scale, has_tones=True):
    """``tones`` is texts by themes, with NaN for no mention."""
    rows, themes = np.nonzero(~np.isnan(tones))
    mentions = Mentions(rows, themes, tones=tones[rows, themes] if has_tones else None)
    cells = [f"{score:g}" for score in scores]
    return Stances.of(mentions, np.ones(len(tones), bool), tones.shape[1], cells, scale)


def drivers_of(opinions, sample, scale):
    return Drivers.of(opinions, sample, scale, np.zeros(sample.num_topics, bool))


def drivers(tones, scores, has_tones=True, **options):
    scale, _ = settle_scale([f"{score:g}" for score in scores], **options)
    found = stances(tones, scores, scale, has_tones)
    return drivers_of(Opinions.of(found), found, scale)


def random_tones(rng, count=2_000, themes=THEMES, share=0.3):
    tones = rng.choice([-0.8, 0, 0.8], (count, themes), p=[0.4, 0.2, 0.4])
    return np.where(rng.random(tones.shape) < share, tones, np.nan)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_effects_and_intervals_are_those_of_a_dense_regression(rng):
    tones = random_tones(rng, 600, 4, [0.4, 0.15, 0.4, 0.4])
    has = ~np.isnan(tones)
    scores = np.round(
        50 - 5 * has[:, 0] + rng.normal(size=600) * (1 + 6 * has[:, 1]) / (1 + 3 * has[:, 2])
    )
    found = drivers(tones, scores, bounds=(0, 100)).effects

    sides = np.stack([tones < 0, tones == 0, tones > 0], 2).reshape(600, -1)
    wider = set()
    for x, ours in [(has, found.of_any), (sides, found.by_side)]:
        model = sm.OLS(scores, np.column_stack([x, ~has.any(1), np.ones(600)]))
        usual, robust = model.fit(), model.fit(cov_type="HC1", use_t=True)
        ends = np.hstack([usual.conf_int(), robust.conf_int()])[:-2]
        wider.update(ends.argmin(1))
        np.testing.assert_allclose(ours.value.ravel(), usual.params[:-2], atol=1e-4)
        np.testing.assert_allclose(ours.low.ravel(), ends.min(1), atol=1e-4)
        np.testing.assert_allclose(ours.high.ravel(), ends.max(1), atol=1e-4)
    assert wider == {0, 2}  # Each kind of interval is the wider somewhere.
    np.testing.assert_allclose(found.means, [scores[column].mean() for column in has.T])


def test_nothing_to_fix_is_told_from_too_little_to_go_by(rng):
    tones = random_tones(rng)
    scores = rng.integers(1, 6, len(tones))
    assert "than chance" in drivers(tones, scores).why_nothing_to_fix
    assert "too few" in drivers(tones[:12], scores[:12]).why_nothing_to_fix
    verdict = replace(
        drivers(tones, scores + 3 * (tones[:, 0] != -0.8)), verdicts=np.arange(8) == 0
    )
    assert (verdict.to_fix, "Only verdicts" in verdict.why_nothing_to_fix) == ([], True)


@pytest.mark.parametrize("has_tones", [True, False])
def test_a_planted_driver_is_found_and_its_companion_gets_nothing(rng, has_tones):
    tones = random_tones(rng)
    planted = ~np.isnan(tones[:, 0])
    tones[:, 1] = np.where(rng.random(len(tones)) < 0.1 + 0.7 * planted, -0.8, np.nan)
    found = drivers(tones, 7 - 3 * planted + rng.normal(size=len(tones)), has_tones)

    effects = found.effects
    assert effects.means[1] < effects.overall - 1
    np.testing.assert_allclose(effects.of_any.value, [-3] + [0] * (THEMES - 1), atol=0.2)
    assert effects.of_any.low[1] < 0 < effects.of_any.high[1]
    assert effects.impact[0] == pytest.approx(3 * planted.mean(), abs=0.07)
    assert found.to_fix == [0]


@pytest.mark.parametrize("each", [1, 3])
def test_where_every_text_has_as_many_themes_the_typical_one_is_the_comparison(rng, each):
    ranks = rng.random((3_000, THEMES)).argsort(1)
    tones = np.where(ranks < each, -0.8, np.nan)
    effects = drivers(tones, 7 - 3 * (ranks[:, 0] < each) + rng.normal(size=3_000)).effects
    assert effects.is_relative
    for found in (effects.of_any.value, effects.by_side.value[:, COMPLAINT]):
        np.testing.assert_allclose(found, [-3] + [0] * (THEMES - 1), atol=0.2)


def test_a_theme_that_is_often_praised_at_no_cost_counts_by_its_complaints(rng):
    tones = random_tones(rng)
    scores = 7 - 2 * (tones[:, 0] <= 0) + rng.normal(size=len(tones))
    effects = drivers(tones, scores).effects
    assert effects.of_any.high[0] < -0.9
    assert not effects.any_costs[0]
    assert effects.impact[0] == pytest.approx(2 * np.mean(tones[:, 0] < 0), abs=0.03)


def test_praise_and_complaint_cancel_unless_they_are_apart(rng):
    tones = random_tones(rng)
    scores = 5 + 2 * np.sign(np.nan_to_num(tones[:, 0])) + rng.normal(size=len(tones))
    found = drivers(tones, scores)
    assert abs(found.effects.of_any.value[0]) < 0.3
    np.testing.assert_allclose(found.effects.by_side.value[0], [-2, 0, 2], atol=0.25)
    assert found.effects.impact[0] == pytest.approx(2 * np.mean(tones[:, 0] < 0), abs=0.03)


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_tone_settles_which_end_is_best_unless_the_user_has(rng, lower_is_better):
    tones = random_tones(rng)
    scores = 5 + 2 * np.sign(np.nan_to_num(tones[:, 0])) + rng.normal(size=len(tones))
    found = drivers(tones, scores)
    assert (found.better, found.is_turned, found.seems_reversed) == (1, False, False)

    mirrored = drivers(tones, -scores, lower_is_better=lower_is_better)
    assert (mirrored.better, mirrored.seems_reversed) == (-1, False)
    assert mirrored.is_turned != lower_is_better
    assert mirrored.to_fix == found.to_fix == [0]
    np.testing.assert_allclose(mirrored.effects.by_side.value, -found.effects.by_side.value, 1e-3)
    np.testing.assert_allclose(mirrored.effects.impact, found.effects.impact, 1e-3)

    scale = Scale(lower_is_better=lower_is_better, is_stated=True)
    against = stances(tones, scores if lower_is_better else -scores, scale)
    stated = drivers_of(Opinions.of(against), against, scale)
    assert (stated.scale, stated.is_turned, stated.seems_reversed) == (scale, False, True)


@pytest.mark.parametrize("count", [8, 30, 300])
def test_chance_seldom_turns_a_scale_and_never_one_that_follows_the_tone(rng, count):
    trials = [(random_tones(rng, count), 50 + rng.normal(size=count)) for _ in range(60)]
    assert sum(drivers(tones, noise).is_turned for tones, noise in trials) <= 2
    following = (drivers(tones, noise + np.nansum(tones, 1) / 3) for tones, noise in trials)
    assert not any(found.is_turned for found in following)


def test_agreement_is_a_correlation_and_zero_where_nothing_varies(rng):
    tones = random_tones(rng)
    net = np.sign(np.nan_to_num(tones)).sum(1)
    scores = (50 - net + rng.normal(size=len(net))).round(2)

    def agreement(scores, has_tones=True):
        return Opinions.of(stances(tones, scores, Scale(), has_tones)).agreement

    assert agreement(scores) == pytest.approx(np.corrcoef(net, scores)[0, 1])
    assert agreement(scores, has_tones=False) == agreement(np.full(len(net), 3.7)) == 0


@pytest.mark.parametrize("is_by_text", [False, True])
def test_with_shuffled_scores_one_interval_in_twenty_leaves_out_zero(rng, is_by_text):
    tones = random_tones(rng, 1_500, 25, np.geomspace(0.01, 0.4, 25))
    if is_by_text:
        tones = np.where(np.arange(25) == rng.integers(25, size=(1_500, 1)), 0.8, np.nan)
    scores = rng.choice([1, 2, 3, 4, 5], 1_500, p=[0.07, 0.05, 0.08, 0.2, 0.6])
    runs = [drivers(tones, rng.permutation(scores)) for _ in range(40)]
    misses = [(run.effects.of_any.low > 0) | (run.effects.of_any.high < 0) for run in runs]
    assert 0.025 < np.mean(misses) < 0.075
    assert sum(bool(run.to_fix) for run in runs) <= 4


def test_zero_to_ten_gives_nps(rng):
    tones = random_tones(rng)
    planted = ~np.isnan(tones[:, 0])
    scores = np.where(planted, rng.choice([0, 6, 7], len(tones)), rng.choice([8, 9], len(tones)))
    nps = drivers(tones, scores).nps
    assert nps.overall == pytest.approx(100 * (np.mean(scores >= 9) - np.mean(scores <= 6)))
    assert nps.means[0] == pytest.approx(-100 * np.mean(scores[planted] <= 6))
    assert nps.of_any.low[0] < -100 * 2 / 3 - 50 < nps.of_any.high[0]
    assert drivers(tones, 1 + scores // 2).nps is None


def test_what_the_rows_cannot_tell_is_left_unknown(rng):
    tones = random_tones(rng, 300)
    tones[:, 1] = tones[:, 0]  # never apart
    tones[4:, 2] = np.nan  # too few
    tones[:, 3] = np.nan
    effects = drivers(tones, rng.integers(1, 6, 300)).effects
    assert np.isnan(effects.of_any.value).tolist() == [True] * 4 + [False] * 4
    assert np.isnan(effects.impact).tolist() == [True] * 4 + [False] * 4


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("count", "themes", "share"), [(1, 3, 1), (6, 8, 0.5), (50, 1, 1), (50, 3, 0), (200, 3, 0.5)]
)
def test_few_rows_or_equal_scores_give_nothing_to_fix(rng, count, themes, share):
    found = drivers(random_tones(rng, count, themes, share), np.full(count, 4))
    assert (found.effects.overall, found.tally.scored, found.to_fix) == (4, count, [])


def test_a_text_takes_the_side_of_its_mean_tone_on_a_theme():
    rows, themes = np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 0, 0])
    mentions = Mentions(rows, themes, tones=np.array([0.9, -0.9, -0.5, 0.9, 0.1]))
    found = Stances.of(mentions, np.ones(3, bool), 2, ["1", "2", "5"], Scale())
    found = Opinions.of(found)
    assert found.counts[0, [COMPLAINT, NEITHER, PRAISE]].tolist() == [0, 1, 1]
    np.testing.assert_allclose(found.mean_tones, [0.25, -0.5])
    assert found.sums_of(SCORE).tolist() == [[0, 1, 2], [1, 0, 0]]


@settings(max_examples=15)
@given(st.lists(st.integers(0, 300), max_size=4), st.integers(0, 99))
def test_chunks_add_up_to_the_whole(cuts, seed):
    rng = np.random.default_rng(seed)
    tones, scores, scale = random_tones(rng, 300, 3), rng.integers(1, 8, 300), Scale(1, 5, True)
    chunks = zip(np.split(tones, sorted(cuts)), np.split(scores, sorted(cuts)), strict=True)
    first, *others = (Opinions.of(stances(*chunk, scale)) for chunk in chunks)
    rows = stances(tones, scores, scale)
    joined, whole = sum(others, first), Opinions.of(rows)
    assert joined.tally == whole.tally
    np.testing.assert_allclose(joined.mean_tones, whole.mean_tones)
    ours, theirs = (drivers_of(sums, rows, scale).effects for sums in (joined, whole))
    np.testing.assert_allclose(ours.by_side.low, theirs.by_side.low, atol=1e-5)


def test_a_sample_of_the_rows_gives_the_effects_of_all_and_nearly_their_intervals(rng):
    tones, scale = random_tones(rng, 40_000, 4), Scale()
    scores = np.round(1e5 + rng.normal(size=len(tones)) * np.where(tones[:, 0] < 0, 30, 5))
    rows = stances(tones, scores, scale)
    sample = stances(tones[::10], scores[::10], scale)
    whole, part = (drivers_of(Opinions.of(rows), s, scale).effects.by_side for s in (rows, sample))
    np.testing.assert_allclose(part.value, whole.value)
    np.testing.assert_allclose(part.high - part.low, whole.high - whole.low, rtol=0.1)
    assert (part.high - part.low)[0, COMPLAINT] > 2 * (part.high - part.low)[0, PRAISE]
