"""Reading one handwritten digit: pictures to ink, ink to features, features to neighbours."""
