//! What a comparison can report.

warplens_base::rules! {
    RESULT: Error = "changed/result";
    LANES: Error = "changed/lanes";
    FAULT: Error = "changed/fault";
    UNDEFINED_BEFORE: Note = "run/undefined-before";
    NOT_COMPARED: Warning = "unchecked/comparison";
}
