package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

func importCommand() *cobra.Command {
	var client sdk.Client
	var request transferwire.ImportRequest
	var mapping []string
	var resume string
	cmd := &cobra.Command{
		Use: "import ENTITY FILE", Short: "Create or change records from a CSV, XLSX or JSON file",
		Long: "Create or change records from a CSV, XLSX or JSON file, or with - from standard input.\n" +
			"Each refused row is printed, and makes the command fail after the others are saved.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name a definition and a file, as in: purlin import ticket tickets.csv")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if client.Token == "" {
				return errNoToken
			}
			request.Mapping = map[string]string{}
			for _, pair := range mapping {
				at := strings.LastIndexByte(pair, '=')
				if at < 0 {
					return fmt.Errorf("--map takes HEADER=FIELD, or HEADER= to leave a column out, and not %q", pair)
				}
				request.Mapping[pair[:at]] = pair[at+1:]
			}
			file := os.Stdin
			if args[1] != "-" {
				if file, err = os.Open(args[1]); err != nil {
					return err
				}
				defer func() { _ = file.Close() }()
			}
			return importFile(sdk.WithClient(cmd.Context(), &client), args[0], file, request, cmp.Or(resume, uuid.NewString()))
		},
	}
	urlFlag(cmd, &client.URL)
	flags := cmd.Flags()
	flags.StringVar(&client.Token, "token", "", "token of the user who saves the records")
	flags.StringVar(&request.MatchOn, "match-on", "", "a unique field, Id or Number: a row updates the record that has its value")
	flags.BoolVar(&request.DryRun, "dry-run", false, "check every row, and write nothing")
	flags.StringArrayVar(&mapping, "map", nil, "HEADER=FIELD gives a column's field, and HEADER= leaves it out")
	flags.BoolVar(&request.SkipUnknown, "skip-unknown", false, "leave out the columns that name no field")
	flags.BoolVar(&request.SkipEmpty, "skip-empty", false, "keep the value of a matched record where a cell is empty")
	flags.BoolVar(&request.Quiet, "no-triggers", false, "start no triggers or webhooks (for administrators)")
	flags.StringVar(&resume, "resume", "", "key of an import that was cut off")
	flags.StringVar(&request.Encoding, "encoding", "", "encoding of a text file that is not UTF-8, such as windows-1252")
	flags.StringVar(&request.Separator, "separator", "", "character between the cells, or tab")
	flags.StringVar(&request.Sheet, "sheet", "", "name of a workbook's sheet")
	flags.IntVar(&request.HeaderRow, "header-row", 0, "number of the row that is the header")
	flags.IntVar(&request.LastRow, "last-row", 0, "number of the last row that is a record")
	flags.StringVar(&request.DecimalSeparator, "decimal-separator", "", `"." or ","`)
	flags.StringVar((*string)(&request.DateOrder), "date-order", "", "DMY, MDY or YMD")
	flags.IntVar(&request.FirstYear, "first-year", 0, "first of the hundred years in which a year of two digits lies")
	flags.StringVar(&request.TimeZone, "time-zone", "", "zone of times that have no offset, if not the workspace's")
	return cmd
}

// asFlags turns the settings that the host's messages name into this command's.
var asFlags = strings.NewReplacer(
	"HeaderRow: ", "--header-row ", "LastRow: ", "--last-row ",
	"MatchOn", "--match-on", "in Mapping", "with --map", "Mapping", "--map", "SkipUnknown", "--skip-unknown", "its Encoding", "its --encoding",
	"as Sheet", "with --sheet", "HeaderRow", "--header-row", "DecimalSeparator", "--decimal-separator", "DateOrder", "--date-order",
	"LastRow", "--last-row", "FirstYear", "--first-year", "TimeZone", "--time-zone",
)

func importFile(ctx context.Context, entity string, file io.Reader, request transferwire.ImportRequest, key string) error {
	bar := &progressBar{live: term.IsTerminal(int(os.Stderr.Fd()))}
	result, err := sdk.Import(sdk.WithKey(ctx, key), entity, file, sdk.ImportOptions{ImportRequest: request, Progress: func(report transferwire.Report) {
		if !bar.begun && !request.DryRun && report.Rows > 0 {
			fmt.Fprintf(os.Stderr, "Importing %d rows. If this is cut off, run it again with --resume %s\n", report.Rows, key)
		}
		if bar.begun && report.Done <= bar.done { // It was told before the connection broke.
			return
		}
		bar.clear()
		for _, e := range report.Errors {
			fmt.Println(printable(fmt.Sprintf("%s: %s", strings.TrimSuffix(fmt.Sprintf("Row %d, %s", e.Row, e.Column), ", "), e.Message)))
		}
		bar.draw(report.Done, report.Rows)
	}})
	if bar.clear(); err != nil {
		return errors.New(asFlags.Replace(err.Error()))
	}
	if result.File.Sheet != "" {
		fmt.Printf("The sheet %q was read.\n", result.File.Sheet)
	}
	if result.File.HeaderRow > 1 {
		fmt.Printf("The header is row %d.\n", result.File.HeaderRow)
	}
	for _, c := range result.Columns {
		if c.Field == "" && c.Header != "" {
			fmt.Printf("The column %q was left out.\n", c.Header)
		} else if reading := strings.TrimSpace(c.DecimalSeparator + string(c.DateOrder) + " " + c.TimeZone); reading != "" {
			fmt.Printf("The column %q was read with %q.\n", c.Header, reading)
		}
	}
	if result.DryRun {
		fmt.Print("Dry run, nothing was written. ")
	}
	fmt.Printf("%d rows: %d created, %d updated, %d unchanged, %d archived, %d refused.\n",
		result.Rows, result.Created, result.Updated, result.Unchanged, result.Archived, result.Refused)
	if result.Refused > 0 {
		return fmt.Errorf("%d of %d rows were refused", result.Refused, result.Rows)
	}
	return nil
}

// printable keeps a file's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// progressBar is drawn on standard error, if that is a terminal.
type progressBar struct {
	live, begun bool
	done        int
}

func (b *progressBar) draw(done, rows int) {
	const width = 40
	if b.begun, b.done = true, done; b.live && rows > 0 {
		fmt.Fprintf(os.Stderr, "[%-*s] %3d%%  %d of %d rows", width, strings.Repeat("#", width*done/rows), 100*done/rows, done, rows)
	}
}

func (b *progressBar) clear() {
	if b.live {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
