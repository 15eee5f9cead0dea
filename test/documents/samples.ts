export const CHART = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 560 200" font-family="sans-serif" font-size="13">
<style>.bar { fill: #1f3a5f } text { font-family: Nowhere }</style>
<rect class="bar" x="70" y="20" width="420" height="36"/><text x="10" y="43">华东</text><text x="498" y="43">1,284</text>
<rect class="bar" x="70" y="80" width="310" height="36"/><text x="10" y="103" style="font-family: Nowhere">华南</text><text x="388" y="103">947</text>
<rect class="bar" x="70" y="140" width="200" height="36"/><text x="10" y="163">Export</text><text x="278" y="163">612</text>
</svg>`;

export const REPORT = `# 第三季度销售报告 Q3 review

**日期：**2026年10月8日
**作者：**销售部

本季度收入增长 **12.4%**，主要来自“华东”地区的新客户——交付周期从 3~5 天缩短到 1~2 天。仓库温度 ≥ 4℃ 时自动报警 → 值班人员。詳見臺灣分公司的報告。[^1]

## Summary

Revenue grew in *every* region, and the ~~forecast~~ plan for the fourth quarter stands. The figures come from \`sales.csv\`
and the [published price list](https://example.com/prices?a=1&b=2), which R&D checked <twice> in September.

| 地区 Region | 收入（万元） | 增长 | 说明 |
| --- | --- | --- | --- |
| 华东 | 1,284.50 | 18.2% | 新增两家连锁客户，其中一家已经签订了三年的框架协议，预计明年继续增长 |
| 华南 | 947.00 | 6.1% | Steady<br>One contract ends in May |
| Export | 612.25 | -2.0% | https://example.com/a/very/long/address/that/does/not/fit/in/its/column/at/all |
| **合计** | **2,843.75** | **12.4%** | |

![Revenue by region](chart.svg)

## 下一步

1. 续签华南的合同
   - 负责人：王喆
   - 期限：十一月底
2. Hire two engineers
3. Review prices

- [x] Budget approved
- [ ] Board informed

> 客户最看重的是准时交付。
> Delivery on time matters more than price.

### How it was counted

\`\`\`sql
SELECT region, SUM(amount)  -- 不含税
  FROM sales
 GROUP BY region;
\`\`\`

3. Third
4. Fourth

[^1]: 数据截至 9 月 30 日。
`;

const formula = (text: string, more = {}) => ({ formula: text, ...more });

export const SHEETS = [
  {
    name: "销售 Q3",
    formats: [null, null, "yyyy-mm-dd", "#,##0", "¥#,##0.00", "¥#,##0.00", "0.0%"],
    rows: [
      ["编号", "客户 Customer", "日期", "数量", "单价", "金额", "占比", "备注"],
      ["007", "上海华联", "2026-07-01", 1200, 19.9, formula("D2*E2"), formula("F2/F$5"), "=cmd|' /C calc'!A0"],
      ["1-2", "R&D <Ltd>", "2026-08-15", 35, 1250, formula("=D3*E3"), formula("F3/F$5"), "Two\nlines _x0041_"],
      [
        "110101199003071234",
        "+86 市场部",
        "2026-09-30",
        8,
        0.1,
        formula("D4*E4"),
        formula("F4/F$5"),
        "A long remark, which has to wrap inside its column so that the sheet stays narrow enough to print on one page.",
      ],
      [
        { value: "合计", bold: true },
        null,
        null,
        formula("SUM(D2:D4)", { bold: true }),
        null,
        formula("SUM(F2:F4)", { bold: true }),
      ],
    ],
  },
  {
    name: "Checks",
    rows: [
      ["What", "Result"],
      ...[
        "1/3",
        "AVERAGE('销售 Q3'!F2:F4)",
        "sumif('销售 Q3'!D2:D4,\">10\",'销售 Q3'!F2:F4)",
        "VLOOKUP(\"007\",'销售 Q3'!A2:F4,2,FALSE)",
        "INDEX('销售 Q3'!B2:B4,MATCH(MAX('销售 Q3'!F2:F4),'销售 Q3'!F2:F4,0))",
        "SUM(IF('销售 Q3'!D2:D4>10,'销售 Q3'!E2:E4,0))",
        "SUMPRODUCT(('销售 Q3'!D2:D4>10)*'销售 Q3'!E2:E4)",
        "TEXTJOIN(\"、\",TRUE,'销售 Q3'!A2:A3)",
        'IFS(B2>1,"大",TRUE,"小")',
        "ROUND(STDEV.S('销售 Q3'!D2:D4),3)",
        "MAXIFS('销售 Q3'!E2:E4,'销售 Q3'!D2:D4,\"<30\")",
        "EOMONTH(DATE(2026,1,31),1)",
        "'销售 Q3'!C4-'销售 Q3'!C2+0",
        "NETWORKDAYS('销售 Q3'!C2,'销售 Q3'!C3)",
        'TEXT(1234.5,"#,##0.00")&" 元"',
        "PMT(0.05/12,60,-10000)",
        "-2^2+10%",
        "LEN('销售 Q3'!A4)=18",
        'IFERROR(1/0,"")',
        "COUNTA('销售 Q3'!A:A)",
        "SUMPRODUCT(--('销售 Q3'!D2:D4>10))",
        "ROUND(1+0.005,2)+ROUND(--ROUND(-2.5,0), 0)",
        'TEXT(DATE(2026,7,1),"yyyy年m月d日")',
        "1/0",
      ].map((text) => [text, formula(text)]),
    ],
  },
];
