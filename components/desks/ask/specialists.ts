import { BookOpen, Database, Telescope } from "lucide-react";

export const SPECIALISTS = {
  analyst: {
    name: "Analyst",
    Icon: Database,
    about: "Queries your ledgers, traces and experiments.",
    doing: "Querying the books",
    examples: ["Who is ahead, and how did they get there?", "Which model cost most per trade?"],
  },
  research: {
    name: "Research desk",
    Icon: Telescope,
    about: "Searches the news and writes a cited report.",
    doing: "Searching and writing a report, which can take minutes",
    examples: ["What moved the price of gold this month?", "What could hurt the chip makers next quarter?"],
  },
  guide: {
    name: "Guide",
    Icon: BookOpen,
    about: "Answers from the manual of this version.",
    doing: "Reading the manual",
    examples: ["How do I add Ollama?", "How do I cap what a floor spends?"],
  },
};
