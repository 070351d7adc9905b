"""Figures. Each function draws one tidy table on one pair of axes."""
