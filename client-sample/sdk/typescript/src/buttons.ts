/** The bits of `Input.buttons` that controllers read. The lowest 16 are left to games. */
export const buttons = {
  jump: 1 << 16,
  run: 1 << 17,
  brake: 1 << 18,
  boost: 1 << 19,
  handbrake: 1 << 20,
  crouch: 1 << 21,
} as const;
