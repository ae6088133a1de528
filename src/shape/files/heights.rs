//! A height field from a PNG.

use crate::shape::{HeightField, Mesh};

fn broken(error: png::DecodingError) -> String {
    match error {
        // Reading from memory fails only at the end.
        png::DecodingError::IoError(_) => "it is not a whole PNG file, but is cut short: export it again".into(),
        _ => format!("it is a damaged PNG file ({error}): export it again"),
    }
}

pub fn read(bytes: &[u8], spacing: [f32; 2], height: f32) -> Result<HeightField, String> {
    if !bytes.starts_with(b"\x89PNG") {
        return Err("it is not a PNG file: save the image as one".into());
    }
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(broken)?;
    let (width, rows) = reader.info().size();
    if u64::from(width - 1) * u64::from(rows - 1) > Mesh::MAX_TRIANGLES as u64 / 2 || width.min(rows) < 2 {
        return Err(format!(
            "it is {width} by {rows} pixels, but must be from 2 by 2 to about 2049 by 2049: cut it into tiles"
        ));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(broken)?;

    // A byte given twice is the 16-bit value of the same brightness.
    let depth = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let value = |channel: &[u8]| f32::from(u16::from_be_bytes([channel[0], channel[depth - 1]])) / 65_535.0;
    let stride = depth * frame.color_type.samples();
    let lines: Vec<_> = pixels.chunks_exact(frame.line_size).collect();
    let heights = lines.iter().map(|line| line.chunks(stride).map(|pixel| height * value(pixel)).collect::<Vec<_>>());
    let field = HeightField::new(heights, spacing);
    if frame.color_type.samples() % 2 == 1 {
        return Ok(field);
    }
    let is_clear = |line: &[u8], x: usize| value(&line[(x + 1) * stride - depth..]) == 0.0;
    let cell = |pair: &[&[u8]], x| (!pair.iter().any(|line| is_clear(line, x) || is_clear(line, x + 1))).then_some(0);
    Ok(field.cells(lines.windows(2).map(|pair| (0..width as usize - 1).map(|x| cell(pair, x)).collect::<Vec<_>>())))
}
