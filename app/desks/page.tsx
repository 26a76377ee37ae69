import { redirect } from "next/navigation";

export default function Desks(): never {
  redirect("/desks/research");
}
