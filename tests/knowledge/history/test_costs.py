from knowledge.history.usage.costs import of_turn
from knowledge.history.usage.prices import load_prices
from knowledge.store.responses import ModelUsage
from knowledge.store.spending import Cost

MILLION = 1_000_000


def test_the_logs_own_figure_outranks_the_list_price(tmp_path):
    used = ModelUsage("gpt-5", MILLION, MILLION, 0, 0, 0, 0.5)
    assert of_turn([used], load_prices(tmp_path)).cost == Cost(0.5, estimated=False)


def test_a_cache_kept_for_an_hour_costs_more(tmp_path):
    used = ModelUsage("claude-sonnet-4-5", 0, 0, 0, 3 * MILLION, MILLION, None)
    assert of_turn([used], load_prices(tmp_path)).cost == Cost(13.5, estimated=True)
