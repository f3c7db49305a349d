//! What a user chooses about a figure of several runs.

use std::num::NonZero;
use std::str::FromStr;

use super::chart::Width;
use crate::results::Measure;

/// How [`Selection::figure`](super::Selection::figure) arranges and labels its panels. The default
/// is each run's lead measure against time.
#[derive(Clone, Debug, Default)]
pub struct Design {
    /// Each gets a panel for every run.
    pub measures: Vec<Measure>,
    /// The horizontal axis.
    pub against: Against,
    /// Panels in a row; by default as many as suit their number and the width.
    pub columns: Option<NonZero<usize>>,
    /// The width that the figure will be drawn at, if that is known.
    pub width: Option<Width>,
    /// The panels' height, as a multiple of the usual one.
    pub stretch: Option<f64>,
    /// Stands above the figure.
    pub title: String,
    /// One for each panel, or none at all, in place of the usual ones.
    pub panel_titles: Option<Vec<String>>,
    /// In place of the usual label of the horizontal axes.
    pub x_label: Option<String>,
    /// In place of the usual label of the vertical axes.
    pub y_label: Option<String>,
    /// The ends of every vertical axis.
    pub y_limits: Option<(f64, f64)>,
    /// In place of the legend's last words, which say what the lines and bands are.
    pub legend_note: Option<String>,
    /// Leaves the legend out.
    pub hide_legend: bool,
    /// Against time: what stands under each panel.
    pub strips: Vec<Strip>,
    /// Against time: a logarithmic time axis.
    pub log_time: bool,
    /// Against time: this repeat alone, counted from 0.
    pub repeat: Option<usize>,
}

/// What a figure's horizontal axis is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Against {
    /// The ticks.
    #[default]
    Time,
    /// The step sizes that tuning tried.
    StepSize,
    /// One of a sweep's keys.
    Key(String),
}

impl From<&str> for Against {
    fn from(name: &str) -> Self {
        match name {
            "time" => Self::Time,
            "step-size" | "step_size" => Self::StepSize,
            key => Self::Key(key.into()),
        }
    }
}

/// A low panel under a panel of time curves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strip {
    /// The sample-competitive ratio.
    SampleRatio,
    /// The points that have arrived.
    Arrivals,
}

impl FromStr for Strip {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.replace('_', "-").as_str() {
            "sample-ratio" => Ok(Self::SampleRatio),
            "arrivals" => Ok(Self::Arrivals),
            _ => Err("the strips are sample-ratio and arrivals"),
        }
    }
}
