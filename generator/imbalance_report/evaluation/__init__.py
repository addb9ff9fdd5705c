"""What each rule would have done, and the advice. It emits numbers and codes, never sentences."""
