//! Large pages for large lists. Taking memory 4 KiB at a time is a third of a file's loading time.

const HUGE_PAGE: usize = 2 << 20;
/// Shorter lists are left as they are.
const LONG: usize = 2 * HUGE_PAGE;

/// Rounds a long list's capacity up so that, with the allocator's header, it fills whole huge
/// pages. Only then does Linux keep it aligned to them as it grows.
pub(super) fn fill_huge_pages<T>(capacity: usize) -> usize {
    const HEADER: usize = 64;
    match capacity * size_of::<T>() {
        ..LONG => capacity,
        bytes => ((bytes + HEADER).next_multiple_of(HUGE_PAGE) - HEADER) / size_of::<T>(),
    }
}

/// Asks the system to back a long list's room with huge pages. It is free to decline.
#[cfg(target_os = "linux")]
pub(super) fn prefer_huge_pages<T>(list: &mut Vec<T>) {
    const PAGE: usize = 4096;
    let (start, bytes) = (list.as_mut_ptr().cast::<u8>(), list.capacity() * size_of::<T>());
    if bytes >= LONG {
        // Advice on only a part of a mapping would split it, and the allocator could then no
        // longer grow it without copying.
        let before = start.addr() % PAGE;
        // SAFETY: this advice changes neither the content nor the validity of any memory.
        unsafe {
            libc::madvise(start.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
