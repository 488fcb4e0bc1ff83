"""One small table, in the forms that people and programs save it in."""

import numpy as np
import pandas as pd
import pytest

from gaussian import tables
from gaussian.core.errors import GaussianError

X, Y = [1.5, 2.25, -3.0, 4.75], [10.0, 25.0, 31.0, 1200.0]
ROWS = "1.5,10\n2.25,25\n-3,31\n4.75,1200\n"
PLAIN = "x,y\n" + ROWS
NAMED = "site,x,y\nA,1.5,10\nB,2.25,25\nC,-3,31\nD,4.75,1200\n"
GERMAN = NAMED.replace(",", ";").replace(".", ",")
SPACED = PLAIN.replace(",", " ")

FORMS = {
    "plain": PLAIN,
    "no final newline": PLAIN.strip(),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "CR CR LF": PLAIN.replace("\n", "\r\r\n"),
    "end-of-file mark": PLAIN + "\x1a",
    "tabs": NAMED.replace(",", "\t"),
    "pipes": NAMED.replace(",", "|"),
    "semicolons with points": NAMED.replace(",", ";"),
    "semicolons with commas": GERMAN,
    "tabs with commas": GERMAN.replace(";", "\t"),
    "spaces with commas": GERMAN.replace(";", " "),
    "single spaces": SPACED,
    "space after comma": NAMED.replace(",", ", "),
    "space before quote": "site, x, y\n"
    + "".join(f'"a, b", "{x}", {y}\n' for x, y in zip(X, Y, strict=True)),
    "single quotes": "'site','x','y'\n"
    + "".join(f"'a, b',{x},{y}\n" for x, y in zip(X, Y, strict=True)),
    "each line in quotes": "".join(f'"{line}"\n' for line in NAMED.split()),
    "aligned with tabs": PLAIN.replace(",", "\t").replace("3\t", "3\t\t"),
    "sep line": "sep=;\n" + GERMAN,
    "quoted decimal commas": 'x,y\n"1,5",10\n"2,25",25\n-3,31\n"4,75",1200\n',
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "trailing separator on rows": "x,y\n" + ROWS.replace("\n", ",\n"),
    "trailing separator on header": "x,y,\n" + ROWS,
    "leading empty column": "".join(f",{line}\n" for line in PLAIN.split()),
    "R write.csv": '"","x","y"\n"1",1.5,10\n"2",2.25,25\n"3",-3,31\n"4",4.75,1200\n',
    "R write.table": '"x" "y"\n"1" 1.5 10\n"2" 2.25 25\n"3" -3 31\n"4" 4.75 1200\n',
    "R print": "            x    y\nNew York  1.5   10\n"
    "Rome     2.25   25\nSan Jose   -3   31\nOslo     4.75 1200\n",
    "pandas print": pd.DataFrame({"x": X, "y": Y}).to_string(),
    "pandas print with named index": pd.DataFrame({"x": X, "y": Y}).rename_axis("row").to_string(),
    "numpy savetxt": "# x y\n" + "".join(f"{x:.18e} {y:.18e}\n" for x, y in zip(X, Y, strict=True)),
    "hash against the name": "#" + PLAIN,
    "Fortran": "x y\n0.15D+01 10.\n0.225D+01 25.\n-.3D+01 31.\n0.475D+01 1200.\n",
    "Markdown": "| x | y |\n|---:|:--|\n"
    + "".join(f"| {x} | {y} |\n" for x, y in zip(X, Y, strict=True)),
    "psql": " x | y\n---+---\n" + ROWS.replace(",", " | ") + "(4 rows)\n",
    "aligned under a rule": "x      y\n-----  ----\n1.5    10\n2.25   25\n-3     31\n4.75   1200\n",
    "title": "Trial 7, spring\n\n" + NAMED,
    "padded title": "Trial 7,,\n,,\n" + NAMED,
    "title over spaces": "Results of trial 7\n" + SPACED,
    "comments": '# made on 2024-01-05, 5" probe\n# by the lab\n' + PLAIN,
    "comment under the header": "x,y\n# first, day\n" + ROWS,
    "comment between rows": PLAIN.replace("-3,", "# paused, 10 min\n-3,"),
    "metadata": "Operator,Kim\nRate,100\nGain,2.5\nOffset,0\nRange,10\nFilter,50\n\n" + PLAIN,
    "metadata without a gap": "Operator,Kim\nRate,100\nGain,2.5\n" + PLAIN,
    "long metadata": "".join(f"Setting {i},{i}.5\n" for i in range(40)) + "\n" + NAMED,
    "metadata with other separator": "".join(f"Setting {i}: {i}.5\n" for i in range(30)) + GERMAN,
    "units": "x,y\nmm,kg\n" + ROWS,
    "bracketed units": NAMED.replace("y\n", "y\n,[furlong],[stone]\n"),
    "equal units": "x,y\nmm,mm\n" + ROWS,
    "unknown units": NAMED.replace("y\n", "y\n,FNU,FNU\n"),
    "two rows of units": '"TOA5","CR1000","7"\n'
    + NAMED.replace("y\n", "y\nTS,Volts,Deg C\n,Avg,Smp\n"),
    "group row": ",Size,Size\n" + NAMED,
    "merged header": "site,Size,\n" + NAMED.removeprefix("site"),
    "blank rows": NAMED.replace("\nB", "\n\n,,\nB").replace("\nA", "\n\nA") + "\n  \n",
    "repeated header": NAMED.replace("\nB", "\nsite,x,y\nB"),
    "section titles": NAMED.replace("\nA", "\nNorth\nA").replace("\nC", "\nSouth\nC"),
    "footnote": NAMED + "Source: the lab, 2024\n",
    "padded footnote": NAMED + ",,\nMeasured at noon,,\n",
    "footnote under numbers": PLAIN + "Measured at noon,\n",
    "footnote under spaces": SPACED + "Measured at 12 sharp\n",
    "numbered footnote": NAMED + "\n1,Provisional\n",
    "metadata below": NAMED + "\nRows,4\nVersion,2.1\n",
    "padded metadata below": NAMED + ",,\nExported:,2024,\n",
    "results below": NAMED + ",,\nslope,21.5,\nR2,0.93,\n",
    "total": NAMED + "Total,5.5,1266\n",
    "total under numbers": PLAIN + "Total,1266\n",
    "total without a label": NAMED + ",5.5,1266\n",
    "total in any language": NAMED + "Jumlah,5.5,1266\n",
    "total on top": NAMED.replace("\nA", "\nTotal,5.5,1266\nA"),
    "total and note": NAMED + "\nGrand Total,5.5,1266\n\n* estimated\n",
    "subtotals": NAMED.replace("\nC", "\nNorth Total,3.75,35\nC")
    + "South Total,1.75,1231\nGrand Total,5.5,1266\n",
    "statistics": NAMED + "Mean,1.375,316.5\nSD,3.2,589\nn,4,4\n",
    "second table": NAMED + "\nFit\nterm,estimate,error\nslope,0.5,0.1\n",
    "small table above": "term,estimate,error\nslope,0.5,0.1\n\n" + NAMED,
    "line break in a cell": NAMED.replace("B", '"two\nlines"'),
    "inch mark": NAMED.replace("B", '5" pipe'),
    "remark beside a row": NAMED.replace("25\n", "25,check this\n"),
    "labels with numbers": NAMED.replace("A,", "Plot 1,")
    .replace("B,", "Plot 2,")
    .replace("C,", "Plot 3,"),
    "lists in a cell": "x,y,tags\n" + ROWS.replace("\n", ",a;3;b|4|c\n"),
    "times": "when,x,y\n"
    + "".join(f"2024-01-0{i + 1} 12:00:00,{r}\n" for i, r in enumerate(ROWS.split())),
    "thousands commas": PLAIN.replace("1200", '"1,200"'),
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1 200"),
    "narrow thousands spaces": GERMAN.replace("1200", "1\u202f200,00"),
    "Swiss thousands": PLAIN.replace("1200", "1'200.00"),
    "typographic minus": PLAIN.replace("-", "−"),
    "trailing minus": PLAIN.replace("-3", "3-"),
    "accounting": 'x,y\n $1.50 ,10\n $2.25 ,25\n $(3.00),31\n $4.75 ,"1,200"\n',
    "euros": "x;y\n1,50 €;10\n2,25 €;25\n-3,00 €;31\n4,75 €;1.200\n",
    "percent": "x,y\n+1.5%,10\n2.25%,25\n-3 %,31\n4.75%,1200\n",
    "units in cells": "x,y\n1.5 kg,10\n2.25 kg,25\n-3 kg,31\n4.75kg,1200\n",
    "powers of ten": PLAIN.replace("1200", "1.2×10^3"),
    "uncertainties": "x,y\n" + ROWS.replace(",", " ± 0.1,"),
    "a word before the names": "Least squares\nof the trial data set\n\nData: " + SPACED,
    "a comment as wide as the table": "# my data\n" + SPACED,
    "spaced labels between spaces": NAMED.replace(",", " ").replace("B", "San Luis Obispo"),
    "one name for date and time": "when x y\n"
    + "".join(
        f"2024-01-05 12:0{i} {r}\n" for i, r in enumerate(ROWS.replace(",", " ").split("\n")[:4])
    ),
    "fractions as row names": "x,y\n"
    + "".join(f"1990.{i},{r}\n" for i, r in enumerate(ROWS.split())),
    "rows about the columns": "day,x,y\nTicker,AB,AB\nDate,,\nSource,NY,NY\n"
    + "".join(f"2024-01-0{i + 1},{r}\n" for i, r in enumerate(ROWS.split())),
    "the name of an index": NAMED.replace("site,x,y", ",x,y\nsite,,"),
    "numbered columns": NAMED.replace("y\n", "y\n1,2,3\n"),
    "the unit 1": "x,y\nm,1\n" + ROWS,
    "remarks under the units": "x,y,z\nm,s,kg\n,run 1,run 1\n" + ROWS.replace("\n", ",2\n"),
    "a rule of stars": "x,y\n" + "*" * 20 + "\n" + ROWS,
    "one known unit": "x,y\nmetres,furlongs\n" + ROWS,
    "means in any language": NAMED + "Purata,1.375,316.5\nSisihan,3.2,589\n",
    "means without a label": PLAIN + "\n1.38,316.5\n3.2,589\n",
    "a total called All": NAMED + "All sites,5.5,316.5\n",
    "full-width digits": PLAIN.replace("25\n", "２５\n"),
    "cells kept as text for Excel": PLAIN.replace("25\n", '="25"\n'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_numbers(form):
    table = tables.read(FORMS[form].encode())
    assert table.questions == ()
    assert table.numeric[["x", "y"]].to_dict("list") == {"x": X, "y": Y}
    assert table.suggested == ["x", "y"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_encodings(encoding):
    table = tables.read(GERMAN.replace("x", "Größe (µm)").encode(encoding))
    assert table.numeric["Größe (µm)"].tolist() == X
    assert table.settings.encoding == encoding


nan = np.nan
OTHER_TABLES = {
    "no header": (ROWS, {"1": X, "2": Y}),
    "no header, a title": ("My results\n" + ROWS, {"1": X, "2": Y}),
    "no header, labels": (NAMED.partition("\n")[2], {"2": X, "3": Y}),
    "no header, decimal commas": (GERMAN.partition("\n")[2], {"2": X, "3": Y}),
    "no header, a gap on top": ("NA,1\n2.5,3\n4,7\n", {"1": [nan, 2.5, 4], "2": [1, 3, 7]}),
    "no header, spaced integers": ("100 200\n150 310\n", {"1": [100, 150], "2": [200, 310]}),
    "no header, rising rows": (
        "a,1,2,3\nb,2,4,7\nc,3,5,6\n",
        {"2": [1, 2, 3], "3": [2, 4, 5], "4": [3, 7, 6]},
    ),
    "one column": ("mass (g)\n1.5\n2\n", {"mass (g)": [1.5, 2]}),
    "one bare column": ("1.5\n2\n", {"1": [1.5, 2]}),
    "one column of decimal commas": ("mass\n1,5\n2,25\n", {"mass": [1.5, 2.25]}),
    "one bare column of decimal commas": ("1,5\n2\n3,25\n", {"1": [1.5, 2, 3.25]}),
    "one column with thousands": ("Sales\n1 200\n13 400\n", {"Sales": [1200, 13400]}),
    "pandas' index and one name": (",x\n0,1.5\n1,2\n", {"1": [0, 1], "x": [1.5, 2]}),
    "spaced names with units": (
        "t (s) U [V]\n0.1 1.5\n0.3 2\n",
        {"t (s)": [0.1, 0.3], "U [V]": [1.5, 2]},
    ),
    "remarks beside the table": (
        "a,b,,\n1.5,2,,\n3,4,Mean,2\n5,1,,\n",
        {"a": [1.5, 3, 5], "b": [2, 4, 1], "4": [nan, 2, nan]},
    ),
    "an evenly rising first row": (
        "s,a,b,c,d\np,1,2,3,4\nq,2,3,5,9\n",
        {"a": [1, 2], "b": [2, 3], "c": [3, 5], "d": [4, 9]},
    ),
    "Average as a category": ("g,x\nGood,1\nAverage,5\nPoor,2\nAverage,4\n", {"x": [1, 5, 2, 4]}),
    "one row": ("x,y\n1.5,2\n", {"x": [1.5], "y": [2]}),
    "years as names": ("land,2019,2020\nA,1.5,2\nB,3,4\n", {"2019": [1.5, 3], "2020": [2, 4]}),
    "only years as names": ("2019,2020\n1.5,2\n3,4\n", {"2019": [1.5, 3], "2020": [2, 4]}),
    "one year as a name": ("land,2020\nA,1.5\nB,3\n", {"2020": [1.5, 3]}),
    "years under a padded title": (
        "Yield,,\n,2019,2020\nA,1.5,2\nB,3,4\n",
        {"2019": [1.5, 3], "2020": [2, 4]},
    ),
    "wavelengths as names": (
        "sample,400,410,420,430\nA,.5,.2,.3,.1\nB,.4,.6,.1,.2\n",
        {"400": [0.5, 0.4], "410": [0.2, 0.6], "420": [0.3, 0.1], "430": [0.1, 0.2]},
    ),
    "doses as names": (
        "time,5,50\n0,.5,.2\n7,.4,.6\n",
        {"time": [0, 7], "5": [0.5, 0.4], "50": [0.2, 0.6]},
    ),
    "pandas' default names": ("0,1\n.5,.2\n.4,.6\n", {"0": [0.5, 0.4], "1": [0.2, 0.6]}),
    "names that are units": ("Trial,one\n\nm,s\n1.5,2\n3,4\n", {"m": [1.5, 3], "s": [2, 4]}),
    "names that are elements": ("Na,K\n1.5,2\n3,4\n", {"Na": [1.5, 3], "K": [2, 4]}),
    "names with units under groups": (
        ",Air,Soil\nid,T (°C),RH (%)\na,1.5,2\nb,3,4\n",
        {"T (°C)": [1.5, 3], "RH (%)": [2, 4]},
    ),
    "repeated names": ("x, x ,\n1.5,2,5\n3,4,6\n", {"x": [1.5, 3], "x (2)": [2, 4], "3": [5, 6]}),
    "last name missing": ("a,b\n1,2.5,7\n1,4,9\n", {"a": [1, 1], "b": [2.5, 4], "3": [7, 9]}),
    "names with spaces, aligned": (
        "Body mass  Wing span\n     12.5       30.1\n      9.0       28.4\n",
        {"Body mass": [12.5, 9], "Wing span": [30.1, 28.4]},
    ),
    "aligned with a blank": (
        "  a    b    c\n1.5  2.0  3.0\n4.0       6.0\n7.0  8.0  9.5\n",
        {"a": [1.5, 4, 7], "b": [2, nan, 8], "c": [3, 6, 9.5]},
    ),
    "gaps at the end omitted": (
        "a,b,c\n1,2,3\n4,5\n7,8\n",
        {"a": [1, 4, 7], "b": [2, 5, 8], "c": [3, nan, nan]},
    ),
    "gap words": (
        "a,b\n1,na\n2,N/A\n3,NULL\n4,?\n5,***\n6,#DIV/0!\n7,#WERT!\n8,..\n9,1.5\n",
        {"a": range(1, 10), "b": [nan] * 8 + [1.5]},
    ),
    "a row of gaps": (
        "s,a,b\np,NA,NA\nq,1.5,2\nr,3,4\ns,,\n",
        {"a": [nan, 1.5, 3, nan], "b": [nan, 2, 4, nan]},
    ),
    "three decimals": ("a\tb\n1.234\t7\n2.345\t9\n", {"a": [1.234, 2.345], "b": [7, 9]}),
    "a leading zero proves decimals": (
        "a;b\n1,234;7\n0,435;9\n",
        {"a": [1.234, 0.435], "b": [7, 9]},
    ),
    "two commas prove thousands": (
        "a\tb\n1,234\t7\n1,234,567\t9\n",
        {"a": [1234, 1234567], "b": [7, 9]},
    ),
    "another column decides": ("a;b\n1,234;7,5\n2,345;9\n", {"a": [1.234, 2.345], "b": [7.5, 9]}),
    "each column has its own mark": (
        "a;b\n1,5;7.5\n2,345;9.125\n",
        {"a": [1.5, 2.345], "b": [7.5, 9.125]},
    ),
    "Indian grouping": ("a\tb\n12,34,567\t7\n2,345\t9\n", {"a": [1234567, 2345], "b": [7, 9]}),
    "accounting zero": ("a,b\n$5.00,7\n $ -   ,9\n", {"a": [5, 0], "b": [7, 9]}),
    "a person named Max": ("who,age\nAda,31\nBo,45\nMax,28\n", {"age": [31, 45, 28]}),
    "a label that starts with Total": (
        "what,mg\nIron,3\nZinc,4.5\nTotal nitrogen,2\n",
        {"mg": [3, 4.5, 2]},
    ),
    "labels that start with a hash": ("tag,n\n#red,3\n#blue,5\n#1,9\n", {"n": [3, 5, 9]}),
    "99 among its like": ("a,b\n99,1.5\n72,2\n85,3\n", {"a": [99, 72, 85], "b": [1.5, 2, 3]}),
    "dollars prove thousands": ('a,b\n"$1,200",7\n$950,9\n', {"a": [1200, 950], "b": [7, 9]}),
    "numpy print": ("[[1.5 2. ]\n [3.  4. ]]", {"1": [1.5, 3], "2": [2, 4]}),
    "numpy repr": ("array([[1.5, 2. ],\n       [3. , 4. ]])", {"1": [1.5, 3], "2": [2, 4]}),
    "points in brackets": ("(1.5, 2)\n(3, 4)\n", {"1": [1.5, 3], "2": [2, 4]}),
    "negatives in brackets": ("(1,200.5)\n(3,400.5)\n", {"1": [-1200.5, -3400.5]}),
    "MATLAB print": ("ans =\n\n   1.5   2.0\n   3.0   4.0\n", {"1": [1.5, 3], "2": [2, 4]}),
    "ARFF": ("@attribute k {a,b}\n@data\n1.5,2\n3,4\n", {"1": [1.5, 3], "2": [2, 4]}),
    "no header, a numbered title": (
        "Lab 3 results\n\na 1 5\nb 2 1\nc 4 4\n",
        {"2": [1, 2, 4], "3": [5, 1, 4]},
    ),
    "no header, padded settings": (
        "Operator,Kim,\nRate,100,\n,,\n.1,1.5,2\n.2,2.5,7\n.3,2.5,1\n",
        {"1": [0.1, 0.2, 0.3], "2": [1.5, 2.5, 2.5], "3": [2, 7, 1]},
    ),
    "no header, settings": (
        "TITLE\tscan\nFIRST\t8\nLAST\t1\nSTEP\t1\n" + "".join(f"{x}\t{x}.5\n" for x in range(8)),
        {"1": range(8), "2": np.arange(8) + 0.5},
    ),
    "no header, two columns of integers": ("4,2\n4,10\n7,4\n", {"1": [4, 4, 7], "2": [2, 10, 4]}),
    "names with spaces, flush right": (
        "    Rural Male Urban Male\nold       11.7        8.7\nnew       18.1       11.7\n",
        {"Rural Male": [11.7, 18.1], "Urban Male": [8.7, 11.7]},
    ),
    "names merged over two rows, and units": (
        "Site,Size,,Mass\n,L,W,\n,mm,mm,g\na,1.5,2,3\nb,2.5,7,1\n",
        {"L": [1.5, 2.5], "W": [2, 7], "Mass": [3, 1]},
    ),
    "channels as names": (
        "x-axis,1,2\nsecond,Volt,Volt\n0.1,1.5,2\n0.2,3,4\n",
        {"x-axis": [0.1, 0.2], "1": [1.5, 3], "2": [2, 4]},
    ),
    "trials as names": ("Name,1,2,3\nA,7,9,8\nB,6,5,9\n", {"1": [7, 6], "2": [9, 5], "3": [8, 9]}),
    "temperatures as names": (
        "strain,25,30,37\nA,1.5,1.6,1.9\nB,2.5,2.6,2.1\n",
        {"25": [1.5, 2.5], "30": [1.6, 2.6], "37": [1.9, 2.1]},
    ),
    "stations as names": (
        "day,845,317\n2024-01-01,1.5,1.6\n2024-01-02,2.5,2.6\n",
        {"845": [1.5, 2.5], "317": [1.6, 2.6]},
    ),
    "only wavelengths as names": (
        "900.5,902.4,904.4,906.3\n.1,.2,.3,.4\n.2,.3,.4,.5\n.1,.3,.5,.7\n",
        {
            "900.5": [0.1, 0.2, 0.1],
            "902.4": [0.2, 0.3, 0.3],
            "904.4": [0.3, 0.4, 0.5],
            "906.3": [0.4, 0.5, 0.7],
        },
    ),
    "classes as names": (
        "land,<18,18-64,>64\nA,15,60,25\nB,18,62,20\n",
        {"<18": [15, 18], "18-64": [60, 62], ">64": [25, 20]},
    ),
    "classes are labels": ("age,n\n<25,10\n25-35,14\n>35,9\n", {"n": [10, 14, 9]}),
    "N as a category": ("id,g,x\na,A,5\nb,A,9\nc,N,4\nd,N,7\n", {"x": [5, 9, 4, 7]}),
    "Total as a category": (
        "g,year,x\nUrban,2020,5\nTotal,2020,3\nUrban,2021,6\nTotal,2021,4\nUrban,2022,8\n",
        {"year": [2020, 2020, 2021, 2021, 2022], "x": [5, 3, 6, 4, 8]},
    ),
    "a ramp from zero": ("t,s\n0,0\n1,2\n2,4\n3,6\n", {"t": [0, 1, 2, 3], "s": [0, 2, 4, 6]}),
    "one word under every name": (
        ";men;women\nPeriod;aantal;aantal\n2018;5;7\n2019;8;6\n",
        {"Period": [2018, 2019], "men": [5, 8], "women": [7, 6]},
    ),
    "no header, a last setting": ("Trigger mode:\n1.5 2\n3 4\n", {"1": [1.5, 3], "2": [2, 4]}),
    "above or below are labels": ("age,pay\n25,<=50K\n38,>50K\n", {"age": [25, 38]}),
    "a centre point": (
        "run,a,b\np,1,2\nq,3,2\nr,1,6\ns,3,6\nt,2,4\n",
        {"a": [1, 3, 1, 3, 2], "b": [2, 2, 6, 6, 4]},
    ),
    "dates are labels": ("d,t,v\n01.02.2024,12:30,1.5\n02.02.2024,13:30,2\n", {"v": [1.5, 2]}),
}


@pytest.mark.parametrize("kind", OTHER_TABLES)
def test_other_tables(kind):
    text, expected = OTHER_TABLES[kind]
    table = tables.read(text.encode())
    assert table.questions == ()
    pd.testing.assert_frame_equal(table.numeric, pd.DataFrame(expected, dtype=float))


def test_floats_are_rounded_correctly():
    cells = ["2.2250738585072011e-308", "9007199254740993", "0.1000000000000000055511151231257827"]
    cells += [repr(value) for value in np.random.default_rng(0).lognormal(0, 9, 500).tolist()]
    for mark in ".,":
        text = "x;y\n" + "".join(f"{cell.replace('.', mark)};1\n" for cell in cells)
        table = tables.read(text.encode())
        assert table.numeric["x"].tolist() == [float(cell) for cell in cells]


def test_rows_remember_their_lines():
    table = tables.read(b'Title\nsite,x\n"a\nb",1.5\n\nc,2\n# pause\nd,4\n')
    assert table.lines.tolist() == [3, 6, 8]
    assert table.labels["site"].tolist() == ["a\nb", "c", "d"]
    assert table.settings == tables.Settings("utf-8", ",", 2, ".", None)


def test_the_summary_names_what_was_left_out():
    text = "Trial\n" + NAMED.replace("\nC", "\nE,1,234,5\nC") + "Total,5.5,1266\nSource: lab\n"
    assert tables.read(text.encode()).summary == (
        "4 rows and 3 columns, read from comma-separated text (utf-8), names on line 2; left out "
        "1 line above the table (line 1), 1 row with the wrong number of cells (line 5), "
        "1 row of totals or statistics (line 8), 1 footer line (line 9)."
    )


def test_the_summary_says_which_column_a_short_header_leaves_out():
    assert "column 1 goes without" in tables.read(b"x,y\n0.5,1,2\n0.7,3,5\n").summary


def test_bookkeeping_is_numeric_but_not_suggested():
    frame = pd.DataFrame(
        {
            "PatientID": [71, 71, 30, 18, 30],
            "visit": [1, 2, 3, 4, 5],
            "Year": [2001, 1999, 2004, 2001, 2010],
            "smoker": [0, 1, 1, 0, 0],
            "Rank": [2, 1, 5, 3, 3],
            "gain": 2.5,
            "spare": nan,
            "mass": [2001, 1999, 2004, 1987, 2010],
            "humid": [40, 55, 31, 70, 62],
            "Number of visits": [3, 9, 4, 4, 7],
        },
        index=[9, 4, 7, 1, 20],
    )
    table = tables.read(frame.to_csv().encode())
    assert list(table.numeric) == ["1", *frame]
    assert table.suggested == ["mass", "humid", "Number of visits"]


@pytest.mark.parametrize(
    ("text", "setting", "expected"),
    [
        ("вес;рост\n1,5;2\n".encode("cp1251"), {"encoding": "cp1251"}, {"вес": [1.5], "рост": [2]}),
        (b"a:b\n1:2\n", {"separator": ":"}, {"a": [1], "b": [2]}),
        (b"1,5\n2,7\n", {"separator": "none"}, {"1": [1.5, 2.7]}),
        (b"1,5\n2,7\n", {"separator": "comma"}, {"1": [1, 2], "2": [5, 7]}),
        (b"7,3,5\n1,2,4\n", {"header": 1}, {"7": [1], "3": [2], "5": [4]}),
        (b"2019;2020\n1;2\n", {"header": 0}, {"1": [2019, 1], "2": [2020, 2]}),
        (b"a,b\n1,2\n3,4\n\nc,d\n5,6\n", {"header": 5}, {"c": [5], "d": [6]}),
        (b"a,b\n1,2\n\nc,d\n3,4\n5,6\n", {"header": 1}, {"a": [1], "b": [2]}),
        (b"a\tb\n1.234\t1,234\n", {"decimal": ","}, {"a": [1234], "b": [1.234]}),
    ],
)
def test_overrides(text, setting, expected):
    assert tables.read(text, **setting).numeric.to_dict("list") == expected


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("age\nsick\n4\nsick\n3\n5\n2\n", ("age",), 6),
        ("site,t\nAda,T\nBo,59.7\nCy,T\nDi,33.9\nEd,41.2\n", ("site", "t"), 5),
        ("s;t;u\nA;err;err\nB;44.3;2\nC;55;err\nD;?;err\nE;72.2;1\nF;68.2;3\n", ("s", "t", "u"), 6),
        ("s,t,u\nred,T,T\nblue,760,36.2\nred,716,55.9\nblue,253,51.4\n", ("s", "t", "u"), 4),
    ],
)
def test_a_word_in_place_of_a_first_reading_is_no_name(text, names, rows):
    table = tables.read(text.encode())
    assert (table.columns, len(table.lines)) == (names, rows)
    assert table.questions


@pytest.mark.parametrize(
    ("text", "line", "names"),
    [
        ("Lab results\nV\n497\n692\n616\n", 2, ("V",)),
        ("site,age\nAda,x\nBo,62.1\nCy,59.5\nDi,40.2\n", 1, ("site", "age")),
    ],
)
def test_the_summary_names_another_line_that_could_be_the_header(text, line, names):
    assert f"Line {line} could also hold the names" in tables.read(text.encode()).summary
    chosen = tables.read(text.encode(), header=line)
    assert chosen.columns == names
    assert "could also" not in chosen.summary


@pytest.mark.parametrize(
    "text", ["1,5, 2,5\n3,5, 4,1\n", "1,5, 2\n3, 4,25\n", "a, 1,234.5, 7\nb, 2,100.25, 9\n"]
)
def test_commas_that_could_be_within_numbers_or_between_them_are_refused(text):
    with pytest.raises(GaussianError, match="part of one number"):
        tables.read(text.encode())
    assert len(tables.read(text.encode(), separator=",").columns) == text.count(",") // 2 + 1


def test_a_reading_that_hits_the_mean_of_those_above_is_data():
    speeds = [64.4, 71.3, 45.7, 45.4, 47.5, 56.3, 66.7, 37.9, 54.4, 54.9]
    text = "site,speed\n" + "".join(f"S{row},{speed}\n" for row, speed in enumerate(speeds))
    assert tables.read(text.encode()).numeric["speed"].tolist() == speeds
