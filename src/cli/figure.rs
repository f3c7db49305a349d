//! `strsaga figure`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use strsaga::output::Outputs;
use strsaga::report::chart::{Drawing, Format, Width};
use strsaga::report::{Against, Design, Strip};

use super::selecting::Selecting;
use super::{Failure, console};

/// Draw runs or a sweep's cells as one figure for a paper, with a panel for each
#[derive(Args)]
pub struct Figure {
    #[command(flatten)]
    selecting: Selecting,
    /// The file to write, ending in .pdf, .svg or .png
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: PathBuf,
    /// Replace FILE even if strsaga did not draw it
    #[arg(long)]
    overwrite: bool,
    /// The horizontal axis: time, step-size (what tuning tried), or a swept key
    #[arg(long, value_name = "AXIS", default_value = "time")]
    against: Against,
    /// The printed width, such as 3.25in or 8.5cm, at which no type is under 7 pt [default: 7in,
    /// or more for many columns]
    #[arg(long, help_heading = LAYOUT)]
    width: Option<Width>,
    /// Panels in each row
    #[arg(long, value_name = "N", help_heading = LAYOUT)]
    columns: Option<NonZero<usize>>,
    /// Make the panels this many times as tall
    #[arg(long, value_name = "FACTOR", help_heading = LAYOUT)]
    stretch: Option<f64>,
    /// Strips under each panel: sample-ratio, arrivals or both
    #[arg(long, value_name = "STRIP,...", value_delimiter = ',', help_heading = LAYOUT)]
    strips: Vec<Strip>,
    /// Put time on a logarithmic axis
    #[arg(long, help_heading = LAYOUT)]
    log_time: bool,
    /// The ends of every vertical axis
    #[arg(long, value_name = "LOW,HIGH", value_parser = ends, allow_hyphen_values = true, help_heading = LAYOUT)]
    y_limits: Option<(f64, f64)>,
    /// Draw repeat K alone, counted from 0
    #[arg(long, value_name = "K", help_heading = LAYOUT)]
    repeat: Option<usize>,
    /// A title above the figure
    #[arg(long, value_name = "TEXT", help_heading = TEXT)]
    title: Option<String>,
    /// A panel's title; give it once for each panel
    #[arg(long, value_name = "TEXT", help_heading = TEXT)]
    panel_title: Vec<String>,
    /// Leave the panels' titles out
    #[arg(long, conflicts_with = "panel_title", help_heading = TEXT)]
    no_panel_titles: bool,
    /// The label of the horizontal axes
    #[arg(long, value_name = "TEXT", help_heading = TEXT)]
    x_label: Option<String>,
    /// The label of the vertical axes
    #[arg(long, value_name = "TEXT", help_heading = TEXT)]
    y_label: Option<String>,
    /// The legend's last words, which say what the lines and bands are; "" leaves them out
    #[arg(long, value_name = "TEXT", help_heading = TEXT)]
    legend_note: Option<String>,
    /// Leave the legend out
    #[arg(long, conflicts_with = "legend_note", help_heading = TEXT)]
    no_legend: bool,
}

const LAYOUT: &str = "Layout";
const TEXT: &str = "Text";

impl Figure {
    pub fn execute(self) -> Result<(), Failure> {
        let format = Format::of(&self.out).map_err(Failure::input)?;
        let out = Outputs::default().file(&self.out).map_err(Failure::input)?;
        let name = self.out.display();
        if out.has_content() && !self.overwrite && !Drawing::is_in(&self.out) {
            return Err(Failure::Input(format!(
                "{name} exists, and strsaga did not draw it. Replace it with --overwrite"
            )));
        }
        let selection = self.selecting.selection()?;
        let titled = self.no_panel_titles || !self.panel_title.is_empty();
        let design = Design {
            measures: self.selecting.measures,
            against: self.against,
            columns: self.columns,
            width: self.width,
            stretch: self.stretch,
            title: self.title.unwrap_or_default(),
            panel_titles: titled.then_some(self.panel_title),
            x_label: self.x_label,
            y_label: self.y_label,
            y_limits: self.y_limits,
            legend_note: self.legend_note,
            hide_legend: self.no_legend,
            strips: self.strips,
            log_time: self.log_time,
            repeat: self.repeat,
        };
        let figure = selection.figure(&design).map_err(Failure::input)?;
        let drawing = match self.width {
            Some(width) => figure.draw_at(width).map_err(Failure::input)?,
            None => figure.draw().map_err(Failure::run)?,
        };
        let bytes = drawing.bytes(format).map_err(Failure::run)?;
        out.write(|out| out.write_all(&bytes)).map_err(Failure::writing)?;
        console::print(format_args!("Drew {name}"))
    }
}

fn ends(text: &str) -> Result<(f64, f64), &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let ends = text.split_once(',').and_then(|(low, high)| number(low).zip(number(high)));
    ends.ok_or("write two numbers, as in 1e-5,0.1")
}
