interface Destination {
  label: string;
  href: string;
  /** Other paths whose pages belong under it. */
  covers?: string[];
}

export const NAVIGATION: Destination[] = [{ label: "Floor", href: "/", covers: ["/floors", "/traders", "/cycles"] }];
