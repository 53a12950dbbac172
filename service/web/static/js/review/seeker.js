// One seek at a time: Chromium can stop for good when seeks overlap, as they do under a held arrow key.

/** Returns a function that takes `video` to a time. Of those asked for while it is busy, the last counts. */
export function seeker(video) {
  let wanted = null;

  function proceed() {
    if (wanted === null || video.seeking || video.readyState < video.HAVE_METADATA) return;
    video.currentTime = wanted;
    wanted = null;
  }

  for (const type of ["loadedmetadata", "seeked"]) video.addEventListener(type, proceed);
  return (seconds) => {
    wanted = seconds;
    proceed();
  };
}
