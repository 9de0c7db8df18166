//! The pictures that a project links to. Its links are not trusted.

use bedrock_material::Flipbook;

use super::layout::{IMAGES, has_extension};
use super::{Extent, Files, Stored};

/// Finds the pictures that one project of some files links to.
pub(crate) struct Links<'a> {
    /// The project's folder, with its last slash.
    folder: &'a str,
    /// For a project that was opened by itself, and so has no other files.
    #[cfg(feature = "fs")]
    on_disk: Option<LinkedPictures>,
}

/// A picture that a link has led to.
pub(crate) struct Linked(Stored);

impl<'a> Links<'a> {
    pub fn new(files: &Files, project: &'a str) -> Self {
        let is_lone = files.extent == Extent::Lone;
        #[cfg(not(feature = "fs"))]
        let _ = is_lone;
        Self {
            folder: &project[..project.rfind('/').map_or(0, |slash| slash + 1)],
            #[cfg(feature = "fs")]
            on_disk: files.disk_path(project).filter(|_| is_lone).map(LinkedPictures::beside),
        }
    }

    /// The error says why the link is not followed.
    #[cfg_attr(not(feature = "fs"), expect(unused_variables))]
    pub fn follow(
        &mut self,
        files: &Files,
        link: &str,
        flipbook: &Flipbook,
    ) -> Result<Linked, String> {
        #[cfg(feature = "fs")]
        if let Some(pictures) = &mut self.on_disk {
            return pictures.read(link, flipbook).map(|(path, _)| Linked(Stored::Disk(path)));
        }
        check_link(link)?;
        let mut parts = Vec::new();
        for part in self.folder.split('/').chain(link.split('/')) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
                part => parts.push(part),
            }
        }
        match files.get(&parts.join("/")) {
            Some(file) => Ok(Linked(file.stored.clone())),
            None if parts.first() == Some(&"..") => Err("it lies outside the pack".into()),
            None => Err("there is no such file".into()),
        }
    }
}

impl Files {
    pub(crate) fn insert_linked(&mut self, path: &str, Linked(stored): Linked) {
        self.add(path, stored);
    }
}

fn check_link(link: &str) -> Result<(), String> {
    // A colon marks a drive, a URL or a stream of a file.
    if link.starts_with('/') || link.contains(':') {
        Err("it is not a relative path".into())
    } else if !has_extension(link, &IMAGES) {
        Err("it is not named as a PNG, JPEG or TGA file".into())
    } else {
        Ok(())
    }
}

/// Reads the linked pictures of a project on disk, within one budget.
#[cfg(feature = "fs")]
pub(crate) struct LinkedPictures {
    folder: std::path::PathBuf,
    /// The bytes that have been read or decoded.
    spent: usize,
}

#[cfg(feature = "fs")]
impl LinkedPictures {
    const MAX_BYTES: usize = 512 << 20;

    pub fn beside(project: &std::path::Path) -> Self {
        Self { folder: project.parent().unwrap_or(project).into(), spent: 0 }
    }

    /// The path and the bytes of a picture, or else why it is not used.
    pub fn read(
        &mut self,
        link: &str,
        flipbook: &Flipbook,
    ) -> Result<(std::path::PathBuf, Vec<u8>), String> {
        check_link(link)?;
        if self.spent > Self::MAX_BYTES {
            return Err("the project's linked pictures are too large in all".into());
        }
        let path = self.folder.join(link);
        // Reading a pipe or a device could wait for ever.
        if !path.is_file() {
            return Err("there is no such file".into());
        }
        let file = super::folder::read(&path).map_err(|error| error.message().to_owned())?;
        self.spent += file.len();
        // The cause is not passed on, since it could quote a file that is none of the project's.
        let decoded = decoded_bytes(&file, flipbook);
        self.spent += decoded.unwrap_or(Self::MAX_BYTES / 64);
        decoded.ok_or("it is not a sound picture of at most 4096 pixels a side")?;
        Ok((path, file))
    }
}

#[cfg(all(feature = "fs", feature = "image"))]
fn decoded_bytes(file: &[u8], flipbook: &Flipbook) -> Option<usize> {
    let mut ignored = bedrock_json::Diagnostics::new();
    let texture = crate::Texture::decode_flipbook("", file, flipbook, &mut ignored).ok()?;
    Some(size_of_val(texture.pixels()))
}

#[cfg(all(feature = "fs", not(feature = "image")))]
fn decoded_bytes(file: &[u8], _: &Flipbook) -> Option<usize> {
    (file.starts_with(b"\x89PNG") || file.starts_with(b"\xff\xd8\xff")).then_some(0)
}
