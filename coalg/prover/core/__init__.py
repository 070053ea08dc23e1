"""The trusted core. Every step of a proof is checked here."""
