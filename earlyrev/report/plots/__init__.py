"""Figures. Each function draws one tidy table on one pair of axes."""

from earlyrev.report.plots.affinity import (
    band_and_path,
    category_sweep,
    change_sizes,
    communities,
    intensity_curves,
    lag_profile,
    rating_and_intensity,
    top_list,
)
from earlyrev.report.plots.affinity_models import (
    fpe_heat_map,
    gain_by_k,
    ndcg_by_k,
    scores_over_time,
    win_map,
)
from earlyrev.report.plots.claims import claim_grid, curve_of_readings, forest, readings
from earlyrev.report.plots.forecasts import calibration, forecast_and_outcome
from earlyrev.report.plots.rankers import merm_map, method_scores, sweep, title_map, training_curve
from earlyrev.report.plots.reviewers import (
    bell,
    category_bins,
    early_counts,
    gaps,
    length_boxes,
    popularity_by_helpfulness,
    popularity_by_rating,
    spam_scores,
    stage_means,
    timelines,
)
from earlyrev.report.plots.style import method_style

__all__ = [
    "band_and_path",
    "bell",
    "calibration",
    "category_bins",
    "category_sweep",
    "change_sizes",
    "claim_grid",
    "communities",
    "curve_of_readings",
    "early_counts",
    "forecast_and_outcome",
    "forest",
    "fpe_heat_map",
    "gain_by_k",
    "gaps",
    "intensity_curves",
    "lag_profile",
    "length_boxes",
    "merm_map",
    "method_scores",
    "method_style",
    "ndcg_by_k",
    "popularity_by_helpfulness",
    "popularity_by_rating",
    "rating_and_intensity",
    "readings",
    "scores_over_time",
    "spam_scores",
    "stage_means",
    "sweep",
    "timelines",
    "title_map",
    "top_list",
    "training_curve",
    "win_map",
]
