//! A height field from a PNG.

use crate::shape::{HeightField, Mesh};

fn broken(error: png::DecodingError) -> String {
    match error {
        // The bytes are in memory, so an I/O error can only mean that they ran out.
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

    let channel_bytes = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let pixel_bytes = channel_bytes * frame.color_type.samples();
    // An 8-bit channel's byte serves as both the high and the low byte, which widens it to 16 bits exactly.
    let brightness =
        |channel: &[u8]| f32::from(u16::from_be_bytes([channel[0], channel[channel_bytes - 1]])) / f32::from(u16::MAX);
    let lines: Vec<_> = pixels.chunks_exact(frame.line_size).collect();
    let heights_of =
        |line: &&[u8]| line.chunks(pixel_bytes).map(|pixel| height * brightness(pixel)).collect::<Vec<_>>();
    let field = HeightField::new(lines.iter().map(heights_of), spacing);
    // Grey and RGB have an odd number of channels. Alpha is one more, and comes last.
    let has_alpha = frame.color_type.samples() % 2 == 0;
    if !has_alpha {
        return Ok(field);
    }

    let is_transparent = |line: &[u8], x: usize| brightness(&line[(x + 1) * pixel_bytes - channel_bytes..]) == 0.0;
    let mut cells = Vec::new();
    for two_lines in lines.windows(2) {
        let cell = |x: usize| {
            let is_hole = two_lines.iter().any(|line| is_transparent(line, x) || is_transparent(line, x + 1));
            if is_hole { None } else { Some(0) }
        };
        cells.push((0..width as usize - 1).map(cell).collect::<Vec<_>>());
    }
    Ok(field.cells(cells))
}
