package report

import (
	"io"
	"strings"
)

// Table writes rows of equal length in columns. Each cell goes on one line,
// without the control characters that could drive the terminal.
func Table(out io.Writer, rows [][]string) error {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = Printable(strings.Join(strings.Fields(cell), " "))
			widths[i] = max(widths[i], columns(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-columns(cell)+2))
		}
		if _, err := io.WriteString(out, strings.TrimSpace(line.String())+"\n"); err != nil {
			return err
		}
	}
	return nil
}
