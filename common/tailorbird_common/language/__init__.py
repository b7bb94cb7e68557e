"""Words, dates, the vocabulary and the encoder, in English and Chinese."""
