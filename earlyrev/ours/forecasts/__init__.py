"""What will be on top: Tide, the weighted count, and intervals for any forecaster."""
