"""What the papers do not have: whom to invite for a new product, and next week's counts."""

from earlyrev.ours.forecasts.decay import WeightedCount
from earlyrev.ours.forecasts.outlook import Outlook, forecast
from earlyrev.ours.forecasts.study import ForecastStudy
from earlyrev.ours.forecasts.tide import Tide
from earlyrev.ours.invitations.launch import LaunchSettings, LaunchStudy, development
from earlyrev.ours.invitations.lists import Inviter, invite
from earlyrev.ours.invitations.rivals import Neighbours, Profile, Recent
from earlyrev.ours.invitations.scout import Scout
from earlyrev.ours.invitations.wave import WaveSettings, WaveStudy

__all__ = [
    "ForecastStudy",
    "Inviter",
    "LaunchSettings",
    "LaunchStudy",
    "Neighbours",
    "Outlook",
    "Profile",
    "Recent",
    "Scout",
    "Tide",
    "WaveSettings",
    "WaveStudy",
    "WeightedCount",
    "development",
    "forecast",
    "invite",
]
