export const APP_LIMITS = {
  /** Of an app's page, and of a message in either direction. Messages cross the window's thread whole. */
  characters: 16 * 1024 * 1024,
  /** More than this within a second stops the app. */
  messagesPerSecond: 1000,
  /** In CSS pixels. A page that is always a little taller than its frame would grow without end. */
  height: 5000,
} as const;
