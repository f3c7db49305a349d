//! Tables, plots and HTML, from saved results only.
