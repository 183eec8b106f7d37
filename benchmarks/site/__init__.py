"""A seeded site of HLE's size, and how long its pages, routes and commands take."""
