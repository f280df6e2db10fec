"""Label tables, examples, augmentation, training, scoring and tuning."""
