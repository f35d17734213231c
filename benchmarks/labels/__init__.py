"""Labels spent against error reached, beside scikit-activeml."""
