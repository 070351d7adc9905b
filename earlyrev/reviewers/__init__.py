"""Bai et al. 2018: who reviews a product early, and how to predict it."""
