# A GitHub issue form. Copy it to .github/ISSUE_TEMPLATE/, and put your program in place of PROGRAM.
name: OpenCL problem
description: The GPU is not found, or it fails
body:
  - type: textarea
    id: problem
    attributes:
      label: What happens?
    validations:
      required: true
  # The report is Markdown, so this field must not have "render".
  - type: textarea
    id: report
    attributes:
      label: OpenCL report
      description: >
        With clinfo-ng, run `clinfo --report -- PROGRAM > report.md`, or
        `clinfo --report > report.md` if the program does not start, and paste all of report.md.
        It leaves out user and host names, home paths and UUIDs.
    validations:
      required: true
