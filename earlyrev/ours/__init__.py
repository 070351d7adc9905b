"""What the papers do not have: whom to invite for a new product, and next week's counts."""

from earlyrev.ours.forecasts.decay import WeightedCount
from earlyrev.ours.forecasts.outlook import Outlook, forecast
from earlyrev.ours.forecasts.study import ForecastStudy
from earlyrev.ours.forecasts.tide import Tide
from earlyrev.ours.invitations.launch import LaunchSettings, LaunchStudy
from earlyrev.ours.invitations.lists import invite
from earlyrev.ours.invitations.rivals import Profile, Recent
from earlyrev.ours.invitations.scout import Scout

__all__ = [
    "ForecastStudy",
    "LaunchSettings",
    "LaunchStudy",
    "Outlook",
    "Profile",
    "Recent",
    "Scout",
    "Tide",
    "WeightedCount",
    "forecast",
    "invite",
]
