/* The library exports the driver API and nothing else. */
{ global: cu[A-Z]*; local: *; };
