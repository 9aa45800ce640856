-- All the languages of the texts, the main one first.
ALTER TABLE vocabularies ADD COLUMN languages VARCHAR[];
UPDATE vocabularies SET languages = [language];

-- The language that each text was read in, and what was taken out of it. NULL in counts from format 1.
ALTER TABLE term_counts ADD COLUMN language VARCHAR;
ALTER TABLE term_counts ADD COLUMN has_markup BOOLEAN;
ALTER TABLE term_counts ADD COLUMN has_mail BOOLEAN;  -- a greeting, signature, disclaimer or quoted reply
ALTER TABLE term_counts ADD COLUMN has_links BOOLEAN;
ALTER TABLE term_counts ADD COLUMN has_boilerplate BOOLEAN;  -- a passage that many texts repeat
