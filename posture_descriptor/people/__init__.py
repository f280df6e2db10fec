"""Segmentation, the background model, association, tracks and several cameras."""
