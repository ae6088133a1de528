//! The time of a step against the size of the scene.

use std::io::{self, Write};

use plotters::prelude::*;

use super::{FRAME_MS, Results, Run};

pub fn write(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let mut svg = String::new();
    draw(&mut svg, results).map_err(io::Error::other)?;
    out.write_all(svg.as_bytes())
}

fn draw(svg: &mut String, Results { adapter, runs, .. }: &Results) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let page = SVGBackend::with_string(svg, (800, 480)).into_drawing_area();
    page.fill(&WHITE)?;
    let span = |values: Vec<f64>| {
        let (least, most) =
            values.iter().fold((f64::MAX, 1e-3_f64), |(least, most), &value| (least.min(value), most.max(value)));
        0.8 * least.clamp(1e-3, most)..1.25 * most
    };
    let sizes = span(runs.iter().map(|run| run.size.into()).collect());
    let times = span(runs.iter().flat_map(|run| [run.median_ms, run.worst_ms]).chain([FRAME_MS]).collect());
    let mut chart = ChartBuilder::on(&page)
        .caption(adapter, ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(55)
        .build_cartesian_2d(sizes.clone().log_scale(), times.log_scale())?;
    let whole = |size: &f64| format!("{size:.0}");
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .x_desc("size")
        .y_desc("ms a step")
        .x_label_formatter(&whole)
        .draw()?;
    let series = |time: fn(&Run) -> f64| runs.iter().map(|run| (f64::from(run.size), time(run))).collect();
    let lines: [(_, Vec<_>, _); 3] = [
        ("median", series(|run| run.median_ms), RGBColor(20, 90, 160)),
        ("worst", series(|run| run.worst_ms), RGBColor(220, 130, 30)),
        ("60 Hz", vec![(sizes.start, FRAME_MS), (sizes.end, FRAME_MS)], RGBColor(120, 120, 120)),
    ];
    for (name, points, color) in lines {
        let key = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], color.stroke_width(2));
        chart.draw_series(LineSeries::new(points, color.stroke_width(2)))?.label(name).legend(key);
    }
    chart.configure_series_labels().position(SeriesLabelPosition::UpperLeft).background_style(WHITE).draw()?;
    page.present()
}
