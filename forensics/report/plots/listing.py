"""All the plots of a dataset."""

from forensics.dataset.tables.details import Groups
from forensics.dataset.tables.measures import Measures
from forensics.report.plots.bars import comparison_plot, cutpoint_plots
from forensics.report.plots.drawing import Link, Plot, our_style
from forensics.report.plots.heat_map import heat_maps
from forensics.report.plots.strips import outcome_plots, paging_plots


def plots_of(measures: Measures, comparisons: dict[str, Groups], link: Link) -> list[Plot]:
    with our_style():
        return [
            *cutpoint_plots(measures, link),
            *outcome_plots(measures, link),
            *heat_maps(measures, link),
            *paging_plots(measures, link),
            *(comparison_plot(measures, name, groups, link) for name, groups in comparisons.items()),
        ]
