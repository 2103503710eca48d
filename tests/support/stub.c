/* A library with no function, which only links to another. */
const char stub_is_empty = 1;
