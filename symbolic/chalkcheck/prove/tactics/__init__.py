"""Ways to reduce a goal that belong to no one branch of mathematics."""
