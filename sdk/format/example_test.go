package format_test

import (
	"fmt"
	"log"
	"time"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/format"
)

// A function gets its formatter from [format.Workspace] instead.
func Example() {
	berlin, err := format.New(format.Formats{TimeZone: "Europe/Berlin", DateFormat: "dd.MM.yyyy"})
	if err != nil {
		log.Fatal(err)
	}
	instant := time.Date(2027, 7, 1, 23, 30, 0, 0, time.UTC)
	fmt.Println(berlin.Date(sdk.Date{Year: 2027, Month: 7, Day: 1}))
	fmt.Println(berlin.Instant(instant))

	newYork, err := berlin.With(format.Formats{TimeZone: "America/New_York", TimeFormat: "h:mm tt"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(newYork.Instant(instant))
	// Output:
	// 01.07.2027
	// 02.07.2027 01:30
	// 01.07.2027 7:30 PM
}

func ExampleFormatter_WallTime() {
	berlin, err := format.New(format.Formats{TimeZone: "Europe/Berlin"})
	if err != nil {
		log.Fatal(err)
	}
	for _, date := range []sdk.Date{{Year: 2027, Month: 3, Day: 27}, {Year: 2027, Month: 3, Day: 28}, {Year: 2027, Month: 10, Day: 31}} {
		if text, err := berlin.WallTime(date, sdk.Time{Hour: 2, Minute: 30}); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(text)
		}
	}
	// Output:
	// 2027-03-27 02:30
	// 2027-03-28 02:30:00 in Europe/Berlin: it falls in a gap, when the clocks go forward
	// 2027-10-31 02:30:00 in Europe/Berlin: it falls in an overlap, when the clocks go back
}
