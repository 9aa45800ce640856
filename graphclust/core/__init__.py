"""The few types and services that every stage shares."""
