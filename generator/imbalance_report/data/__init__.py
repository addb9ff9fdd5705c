"""From a file or a DataFrame to a screened, typed dataset."""
