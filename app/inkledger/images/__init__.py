"""From a picture, a bitmap or an array to ink."""
