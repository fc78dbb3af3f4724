const PATHS = {
  bell: "M6 10a6 6 0 0 1 12 0v4l1.8 3.5H4.2L6 14zM10 21h4",
  check: "M5 12.5l4.5 4.5L19 7.5",
  dot: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8z",
  archive: "M3.5 4.5h17v4h-17zM5.5 8.5v11h13v-11M10 12.5h4",
  unarchive: "M3.5 4.5h17v4h-17zM5.5 8.5v11h13v-11M12 17v-5m-2.5 2.5L12 12l2.5 2.5",
  sliders:
    "M4 7h8m5 0h3M4 17h3m5 0h8M14.5 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zm-5 10a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  back: "M14.5 5.5L8 12l6.5 6.5",
};

type Name = keyof typeof PATHS;

export function Icon({ name }: { name: Name }) {
  return (
    <svg className={`ep-icon ep-icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: Name;
  label: string;
  /** The id of what it acts on, so that a screen reader can tell one row's button from the next. */
  describedBy?: string;
  onClick: () => void;
}

export function IconButton({ icon, label, describedBy, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      className="ep-icon-button"
      title={label}
      aria-label={label}
      aria-describedby={describedBy}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
