// Opens and closes the review. It lives in the URL, so Back, bookmarks and a reload keep the place.

import { navigate } from "../core/state.js";

/** The fields of the state while no review is open. */
export const NO_REVIEW = { review_branch: null, review_session: null, review_file: null };

/**
 * The fields of the state that show a review, for link().
 * @param {{branch?: string, session?: string, file?: string}} subject  a branch or a session, and where to start
 */
export function reviewPlace({ branch = null, session = null, file = null }) {
  return { review_branch: branch, review_session: branch ? null : session, review_file: file };
}

/** Show the review of a branch or a session. It takes what reviewPlace() takes. */
export function openReview(subject) {
  navigate(reviewPlace(subject));
}

/** Go back to the timeline. */
export function closeReview() {
  navigate(NO_REVIEW);
}
