"""Low-poly glTF models, made from solids. Each faces -z, with its origin at its body's."""
